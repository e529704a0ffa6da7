#version 330 core
// What a pointer or a drop does to the current in one step. It is blended over the state.

#include "cell.glsl"
#include "simulation/land.glsl"

uniform vec2 extent, cells; // of the surface: as lengths, and in the cells of the waves
uniform float margin;

flat in vec2 start, along;
flat in vec2 weights; // that of a pointer, and that of a drop
flat in float travel, outer;

out vec4 dragged;

// The share of a pointer's speed that the water under it takes up in a step.
const float GRIP = 0.45;
// As a length in a step. Water cannot keep up with a flick.
const float FASTEST = 0.03;
// The share by which a drop makes the surface under its middle grow, in its first step.
const float SWELL = 0.22;

void main() {
    vec2 position = gl_FragCoord.xy / oilwave_flow_cells, offset = position * extent - start;
    vec2 passed = along * clamp(dot(offset, along), 0.0, travel);
    float near = max(1.0 - dot(offset - passed, offset - passed) / (outer * outer), 0.0);
    near *= near * near * near;
#ifdef HAS_MASK
    if (crosses_land(position * cells + margin, (start + passed) / extent * cells + margin)) near = 0.0;
#endif
    float grip = GRIP * near * min(weights.x, 1.0);
    float swell = SWELL * near * min(weights.y, 2.0);
    vec2 velocity = along * min(travel, FASTEST) / extent;
    dragged = vec4(grip * velocity * open_sides(), swell, grip);
}
