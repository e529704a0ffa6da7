#version 330 core
// The shape of the water at one cell, at the moment shown.

#include "include/field.glsl"
#include "include/faint.glsl"

uniform float blend; // 1 shows the newest heights, 0 the ones a step before

out vec4 shape; // slope to the right, slope downwards, curvature, height

float shown(vec2 state) {
    return mix(state.y, state.x, blend);
}

void main() {
    float height = shown(state(ivec2(0)));
    float left = shown(neighbour(-1, 0)), right = shown(neighbour(1, 0));
    float top = shown(neighbour(0, -1)), bottom = shown(neighbour(0, 1));
    shape = vec4(right - left, bottom - top, left + right + top + bottom - 4.0 * height, height);

#ifdef SKIPS_FAINT_WAVES
    // Waves too faint to see fade to nothing, so there is no seam where shading stops.
    float faintest = faintest_slope();
    shape *= smoothstep(0.25, 2.0, dot(shape.xyz, shape.xyz) / (faintest * faintest));
#endif
#ifdef HAS_MASK
    shape *= texelFetch(shore, cell_at(ivec2(0)), 0).r;
#endif
}
