#version 330 core
// What one thing adds to the height of a cell in one step.

#include "simulation/land.glsl"

uniform float press_height; // what a held pointer adds under its middle

in vec2 offset;
flat in vec2 middle;
flat in float weight;

out vec2 added;

void main() {
    added = vec2(press_height * weight * (1.0 - smoothstep(0.0, 1.0, length(offset))), 0.0);
#ifdef HAS_MASK
    if (crosses_land(gl_FragCoord.xy, middle)) added = vec2(0.0);
#endif
}
