#version 330 core
// A probe: does flat water stay flat under the algorithm, and how far does it read?

uniform float oilwave_moves, oilwave_past_1, oilwave_past_2, oilwave_past_4, oilwave_past_8;

vec4 oilwave_is_past = vec4(0.0);

vec4 oilwave_flat(ivec2 offset) {
    oilwave_is_past += vec4(greaterThan(ivec4(max(abs(offset.x), abs(offset.y))), ivec4(1, 2, 4, 8)));
    return vec4(0.0);
}

// `state` now gives flat water. The land stays as it is.
#define oilwave_read_field(at) oilwave_flat(offset)
#define oilwave_read_shore(at) texture(shore, at)
#define textureLod(sampler, at, level) oilwave_read_##sampler(at)
#include "include/field.glsl"
#undef textureLod

// Deep water reads all of the field.
#define oilwave_read_deep() oilwave_flat(ivec2(9)).rg

// These read other cells, or leave this one unwritten.
#define dFdx(value) ((value) + oilwave_moves)
#define dFdy dFdx
#define fwidth dFdx
#define discard oilwave_is_past += oilwave_moves

#define main oilwave_main
#include "simulation/spread.frag"
#undef main

void main() {
    oilwave_main();
    // Term by term, since not every compiler sees through a dot product with zeros.
    oilwave_state = (oilwave_state == vec2(0.0) ? vec2(0.0) : vec2(oilwave_moves))
        + oilwave_is_past.x * oilwave_past_1 + oilwave_is_past.y * oilwave_past_2
        + oilwave_is_past.z * oilwave_past_4 + oilwave_is_past.w * oilwave_past_8;
}
