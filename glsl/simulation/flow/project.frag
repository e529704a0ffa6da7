#version 330 core
// The pressure pushes the current, so that the surface keeps its area.

#include "cell.glsl"

uniform sampler2D pressure;

out vec4 next_state;

float pressure_at(int x, int y) {
    return texelFetch(pressure, max(cell + ivec2(x, y), 0), 0).r;
}

void main() {
    vec2 rise = pressure_at(0, 0) - vec2(pressure_at(-1, 0), pressure_at(0, -1));
    next_state = state(0, 0);
    next_state.xy -= open_sides() * rise / oilwave_flow_cells;
}
