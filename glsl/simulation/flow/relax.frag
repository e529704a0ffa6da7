#version 330 core
// The pressure on one level: that of the coarser level, and a Jacobi step on each side of it.

#include "pressure.glsl"

uniform sampler2D coarser; // zero above the top

out float pressure;

float estimate(vec2 cell) {
    vec2 size = vec2(textureSize(level, 0));
    cell = clamp(cell, vec2(0.5), size - 0.5);
    return textureLod(coarser, cell / size, 0.0).r - FIRST_STEP * level_at(cell).r;
}

void main() {
    vec2 cell = gl_FragCoord.xy, excess = level_at(cell);
    float own = estimate(cell);
    vec4 around = vec4(estimate(cell - vec2(1, 0)), estimate(cell + vec2(1, 0)),
                       estimate(cell - vec2(0, 1)), estimate(cell + vec2(0, 1)));
    pressure = excess.g * (own + SECOND_STEP * (laplacian(cell, own, around) - excess.r));
}
