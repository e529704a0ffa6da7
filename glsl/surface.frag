#version 330 core
// The shape of the water at one cell, at the moment shown.

#include "include/field.glsl"
#include "include/faint.glsl"
#include "include/shape.glsl"

uniform float blend; // 1 shows the newest heights, 0 the ones a step before

out vec4 packed_shape;

float shown(vec2 state) {
    return mix(state.y, state.x, blend);
}

void main() {
    float height = shown(state(ivec2(0)));
    float left = shown(neighbour(-1, 0)), right = shown(neighbour(1, 0));
    float top = shown(neighbour(0, -1)), bottom = shown(neighbour(0, 1));
    vec4 shape = vec4(right - left, bottom - top, left + right + top + bottom - 4.0 * height, height);

#if defined(SKIPS_FAINT_WAVES) && defined(LIGHT_IS_ZERO)
    // Nothing will read the curvature.
    shape.z = 0.0;
#endif
#ifdef SKIPS_FAINT_WAVES
    // Waves too faint to see fade to nothing, so there is no seam where shading stops.
    vec3 seen = shape.xyz * sensitivity();
    shape *= clamp(0.6 * dot(seen, seen) - 0.15, 0.0, 1.0);
#endif
#ifdef HAS_MASK
    shape *= textureLod(shore, position, 0.0).r;
#endif
    packed_shape = pack_shape(shape.xy, shape.z, shape.w);
}
