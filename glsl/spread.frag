#version 330 core
// One step of the water, for one cell.

#include "include/field.glsl"

uniform float time; // seconds at the end of this step; starts again every hour

// Defines `float spread(float h, float p)`: the next height, from this one and the one before.
#include "algorithm"

out vec2 next_state;

// Open water: a band along the border drags on the waves, gently at first so that they enter it.
float absorb(float next, float previous) {
    vec2 band = max(min(0.18 * cells, 0.32 * min(cells.x, cells.y)), 4.0);
    vec2 depth = max(1.0 - min(gl_FragCoord.xy, cells - gl_FragCoord.xy) / band, 0.0);
    float drag = dot(min(9.0 / band, 0.5), depth * depth);
    return (next + drag * previous) / (1.0 + drag);
}

void main() {
    vec2 here = state(ivec2(0));
    float next = spread(here.x, here.y);
#ifdef EDGES_ABSORB
    next = absorb(next, here.y);
#endif
    next_state = is_water(ivec2(0)) ? vec2(next, here.x) : vec2(0.0);
}
