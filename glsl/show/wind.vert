#version 330 core
// Covers the wind's texture. A wave's phase is linear across it, so it is interpolated.

#include "include/area.glsl"

const int GROUPS = OILWAVE_WIND_WAVES / 4;

// For each wave: turns for each cell in x and y, the phase in turns, and the slope for each turn.
uniform vec4 wind_waves[4 * GROUPS];
uniform vec2 target_size;

// Four waves at a time.
noperspective out vec4 turns[GROUPS];
flat out vec4 slopes_x[GROUPS], slopes_y[GROUPS];

void main() {
    vec3 cell = vec3(place_corner() * target_size, 1.0);
    for (int i = 0; i < GROUPS; i++) {
        mat4 waves = transpose(mat4(wind_waves[4 * i], wind_waves[4 * i + 1], wind_waves[4 * i + 2], wind_waves[4 * i + 3]));
        turns[i] = mat3x4(waves) * cell;
        slopes_x[i] = waves[0] * waves[3];
        slopes_y[i] = waves[1] * waves[3];
    }
}
