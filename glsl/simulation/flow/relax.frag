#version 330 core
// The pressure on one level: that of the coarser level, and a Jacobi step on each side of it.

vec2 origin = gl_FragCoord.xy;

#include "pressure.glsl"

uniform sampler2D coarser; // zero above the top

out float pressure;

float estimate(int x, int y) {
    return textureLod(coarser, position_of(ivec2(x, y)), 0.0).r - FIRST_STEP * level_at(ivec2(x, y)).r;
}

void main() {
    vec2 excess = level_at(ivec2(0));
    float own = estimate(0, 0);
    vec4 around = vec4(estimate(-1, 0), estimate(1, 0), estimate(0, -1), estimate(0, 1));
    pressure = excess.g * (own + SECOND_STEP * (laplacian(ivec2(0), own, around) - excess.r));
}
