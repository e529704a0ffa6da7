#version 330 core
// One step of the water, for one cell.

#include "include/field.glsl"

uniform float time; // seconds at the end of this step; starts again every hour

#ifdef EDGES_ABSORB
// The field reaches this many cells beyond the surface. The algorithm need not know.
uniform float margin;
vec2 oilwave_position, oilwave_cells;
#define position oilwave_position
#define cells oilwave_cells
#endif

// Defines `float spread(float h, float p)`: the next height, from this one and the one before.
#include "algorithm"

#undef position
#undef cells

out vec2 next_state;

#ifdef EDGES_ABSORB
// Open water: the margin drags on the waves, gently at first so that they enter it.
float absorb(float next, float previous) {
    vec2 depth = max(1.0 - min(gl_FragCoord.xy, cells - gl_FragCoord.xy) / margin, 0.0);
    float drag = dot(vec2(min(9.0 / margin, 0.5)), depth * depth);
    return (next + drag * previous) / (1.0 + drag);
}
#endif

void main() {
    vec2 here = state(ivec2(0));
#ifdef EDGES_ABSORB
    oilwave_cells = cells - 2.0 * margin;
    oilwave_position = (gl_FragCoord.xy - margin) / oilwave_cells;
#endif
    float next = spread(here.x, here.y);
#ifdef EDGES_ABSORB
    next = absorb(next, here.y);
#endif
    next_state = is_water(ivec2(0)) ? vec2(next, here.x) : vec2(0.0);
}
