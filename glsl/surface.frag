#version 330 core
// The shape of the water at one cell, at the moment shown.

#include "include/field.glsl"
#include "include/shape.glsl"

uniform float blend; // 1 shows the newest heights, 0 the ones a step before
uniform float faint_slope; // the look's FAINT_SLOPE

uniform sampler2D wind_slopes, coast;
uniform float light_margin; // the cells by which `wind_slopes` reaches beyond the surface

out vec4 packed_shape;

float shown(vec2 state) {
    return mix(state.y, state.x, blend);
}

void main() {
    float height = shown(state(ivec2(0)));
    float left = shown(neighbour(-1, 0)), right = shown(neighbour(1, 0));
    float top = shown(neighbour(0, -1)), bottom = shown(neighbour(0, 1));
    vec4 shape = vec4(right - left, bottom - top, left + right + top + bottom - 4.0 * height, height);

    if (faint_slope > 0.0) {
        // Under half of that slope nothing is left, so such water need not be shaded.
        shape *= smoothstep(0.25, 1.96, dot(shape.xyz, shape.xyz) / (faint_slope * faint_slope));
    }
#ifdef HAS_WIND
    vec2 wind = texelFetch(wind_slopes, ivec2(gl_FragCoord.xy + light_margin), 0).xy;
#ifdef HAS_MASK
    wind *= texelFetch(coast, ivec2(gl_FragCoord.xy), 0).w;
#endif
    shape.xy += wind;
#endif
#ifdef HAS_MASK
    shape *= textureLod(shore, position, 0.0).r;
#endif
    packed_shape = pack_shape(shape.xy, shape.z, shape.w);
}
