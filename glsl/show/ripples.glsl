// The ripples at the moment shown.

#include "include/field.glsl"

uniform float blend;       // 1 shows the newest heights, 0 the ones a step before
uniform float faint_slope; // the look's FAINT_SLOPE

float shown(vec2 state) {
    return mix(state.y, state.x, blend);
}

// For the cell `at` cells from this one: the rise over two cells in x and y, the curvature, the height.
vec4 ripples(ivec2 at) {
    float height = shown(state(at));
    float left = shown(seen_from(at, ivec2(-1, 0))), right = shown(seen_from(at, ivec2(1, 0)));
    float top = shown(seen_from(at, ivec2(0, -1))), bottom = shown(seen_from(at, ivec2(0, 1)));
    return vec4(right - left, bottom - top, left + right + top + bottom - 4.0 * height, height);
}

// The share of those that the look gets. Under half of its FAINT_SLOPE, nothing is left.
float shown_share(vec4 ripples) {
    if (faint_slope <= 0.0) return 1.0;
    return smoothstep(0.25, 1.96, dot(ripples.xyz, ripples.xyz) / (faint_slope * faint_slope));
}
