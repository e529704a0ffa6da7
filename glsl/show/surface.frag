#version 330 core
// The shape of the water at one cell: its ripples, and any wind.

#include "ripples.glsl"
#include "include/shape.glsl"

uniform sampler2D wind_slopes, land_map;
uniform float light_margin; // the cells by which `wind_slopes` reaches beyond the surface

out vec4 packed_shape;

void main() {
    vec4 shape = ripples(ivec2(0));
    shape *= shown_share(shape);
#ifdef OILWAVE_WIND
    vec2 wind = texelFetch(wind_slopes, ivec2(gl_FragCoord.xy + light_margin), 0).xy;
#ifdef HAS_MASK
    wind *= texelFetch(land_map, ivec2(gl_FragCoord.xy), 0).w;
#endif
    shape.xy += wind;
#endif
#ifdef HAS_MASK
    shape *= textureLod(shore, position, 0.0).r;
#endif
    packed_shape = pack_shape(shape.xy, shape.z, shape.w);
}
