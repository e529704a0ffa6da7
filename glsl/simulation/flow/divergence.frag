#version 330 core
// How much more water leaves each cell than should. This is the base of the pyramid.

#include "cell.glsl"

out vec2 excess; // and whether the cell is water

void main() {
    vec4 own = state(0, 0);
    float leaving = dot(vec2(state(1, 0).x, state(0, 1).y) - own.xy, oilwave_flow_cells);
    excess = vec2(leaving - own.z, 1.0) * water(0, 0);
}
