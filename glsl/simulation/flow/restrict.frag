#version 330 core
// The next coarser level: the divergence that one Jacobi step leaves of `level`.

#include "pressure.glsl"

out vec2 excess;

float residual(vec2 cell) {
    // Beyond the border, the nearest cell stands in.
    cell = clamp(cell, vec2(0.5), vec2(textureSize(level, 0)) - 0.5);
    vec2 own = level_at(cell);
    vec4 around = vec4(level_at(cell - vec2(1, 0)).r, level_at(cell + vec2(1, 0)).r,
                       level_at(cell - vec2(0, 1)).r, level_at(cell + vec2(0, 1)).r);
    return own.g * (own.r + FIRST_STEP * laplacian(cell, own.r, around));
}

void main() {
    vec2 middle = 2.0 * gl_FragCoord.xy;
    float sum = 0.0, is_water = 1.0;
    for (float y = -0.5; y < 1.0; y++) {
        for (float x = -0.5; x < 1.0; x++) {
            sum += residual(middle + vec2(x, y));
            is_water *= level_at(middle + vec2(x, y)).g;
        }
    }
    excess = vec2(sum, 1.0) * is_water;
}
