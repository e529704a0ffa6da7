#version 330 core
// Covers one level of the pyramid for deep water.

#include "include/area.glsl"

uniform float level_number;
uniform vec2 cells;

flat out float share;
flat out vec2 finer_size;

// That of each level: a least-squares fit.
const float SHARES[6] = float[](0.86299, 0.39406, 0.16131, 0.08156, 0.04015, 0.02005);

void main() {
    place_corner();
    int number = int(level_number), scale = 1 << max(number - 1, 0);
    share = SHARES[number];
    finer_size = number == 0 ? vec2(0.0) : vec2((ivec2(cells) + scale - 1) / scale);
}
