#version 330 core
// The next coarser level: the divergence that one Jacobi step leaves of `level`.

// The first of the four cells under this one.
vec2 origin = 2.0 * gl_FragCoord.xy - 0.5;

#include "pressure.glsl"

out vec2 excess;

float residual(ivec2 cell) {
    vec2 own = level_at(cell);
    vec4 around = vec4(level_at(cell - ivec2(1, 0)).r, level_at(cell + ivec2(1, 0)).r,
                       level_at(cell - ivec2(0, 1)).r, level_at(cell + ivec2(0, 1)).r);
    return own.g * (own.r + FIRST_STEP * laplacian(cell, own.r, around));
}

void main() {
    float sum = 0.0, is_water = 1.0;
    for (int i = 0; i < 4; i++) {
        sum += residual(ivec2(i & 1, i >> 1));
        is_water *= level_at(ivec2(i & 1, i >> 1)).g;
    }
    excess = vec2(sum, 1.0) * is_water;
}
