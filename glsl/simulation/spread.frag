#version 330 core
// One step of the water, for one cell.

#include "include/field.glsl"

uniform float time;   // seconds at the end of this step; starts again every hour
uniform float margin; // the cells by which absorbing edges reach beyond the surface
// 0, but for the step after the algorithm, its values or the grid have changed. At 0.5 the waves set
// off again from rest. Momentum from other water could feed them, as a swing is fed.
uniform float oilwave_braking;

out vec2 oilwave_state;

void oilwave_write(float next, vec2 here) {
    next += oilwave_braking * (here.y - next);
#ifdef EDGES_ABSORB
    // Open water: the margin drags on the waves, gently at first so that they enter it.
    vec2 depth = max(1.0 - min(gl_FragCoord.xy, cells - gl_FragCoord.xy) / margin, 0.0);
    float drag = dot(vec2(min(9.0 / margin, 0.5)), depth * depth);
    next = mix(here.y, next, 1.0 / (1.0 + drag));
#endif
    oilwave_state = is_water(ivec2(0)) ? vec2(next, here.x) : vec2(0.0);
}

// The algorithm sees the surface, and need not know of the margin.
vec2 oilwave_cells = cells - 2.0 * margin;
vec2 oilwave_position = (gl_FragCoord.xy - margin) / oilwave_cells;
#define position oilwave_position
#define cells oilwave_cells

// Defines `float spread(float h, float p)`: the next height, from this one and the one before.
#include "algorithm"

void main() {
    vec2 oilwave_here = state(ivec2(0));
    oilwave_write(spread(oilwave_here[0], oilwave_here[1]), oilwave_here);
}
