#version 330 core
// Runs a scene that is written in Shadertoy's single-pass convention. A uniform that the scene
// declares by itself is left out here. Every other name starts with `oilwave_`.

#define HW_PERFORMANCE 1
uniform vec3 iResolution;
uniform float iTime; // seconds; starts again every hour
uniform float iTimeDelta;
uniform int iFrame;
uniform float iFrameRate;
uniform vec4 iMouse;
uniform vec4 iDate;
uniform float iSampleRate;
uniform float iChannelTime[4];
uniform vec3 iChannelResolution[4];
uniform sampler2D iChannel0;
uniform sampler2D iChannel1;
uniform sampler2D iChannel2;
uniform sampler2D iChannel3;

uniform float oilwave_weight; // under 1 while the old time fades into the new

// A channel that is read as a cube map is a panorama.
vec2 oilwave_place(vec2 place) { return place; }
vec2 oilwave_place(vec3 way) {
    vec2 angles = vec2(atan(way.x, way.z + 1e-20), atan(way.y, length(way.xz) + 1e-20));
    return 0.5 + angles / vec2(6.2831853, 3.1415927);
}
vec4 oilwave_texture(sampler2D channel, vec2 place) { return texture(channel, place); }
vec4 oilwave_texture(sampler2D channel, vec2 place, float bias) { return texture(channel, place, bias); }
vec4 oilwave_texture(sampler2D channel, vec3 way) { return textureLod(channel, oilwave_place(way), 0.0); }
vec4 oilwave_texture(sampler2D channel, vec3 way, float bias) { return textureLod(channel, oilwave_place(way), bias); }
#define oilwave_textureLod(channel, place, level) textureLod(channel, oilwave_place(place), level)

// What GLSL ES 3.00 has and GLSL 3.30 lacks.
uint oilwave_join(uvec2 halves) { return (halves.x & 0xffffu) | (halves.y << 16); }
uint oilwave_packUnorm2x16(vec2 v) { return oilwave_join(uvec2(round(clamp(v, 0.0, 1.0) * 65535.0))); }
uint oilwave_packSnorm2x16(vec2 v) { return oilwave_join(uvec2(ivec2(round(clamp(v, -1.0, 1.0) * 32767.0)))); }
vec2 oilwave_unpackUnorm2x16(uint p) { return vec2(p & 0xffffu, p >> 16) / 65535.0; }
vec2 oilwave_unpackSnorm2x16(uint p) { return max(vec2(ivec2(p << 16, p) >> 16) / 32767.0, -1.0); }
uint oilwave_packHalf2x16(vec2 v) {
    // The factor moves the exponent from a float's bias to a half's.
    uvec2 size = (floatBitsToUint(min(abs(v), 65504.0) * exp2(-112.0)) + 0x1000u) >> 13;
    return oilwave_join(size | ((floatBitsToUint(v) >> 16) & 0x8000u));
}
vec2 oilwave_unpackHalf2x16(uint p) {
    uvec2 halves = uvec2(p, p >> 16);
    return uintBitsToFloat(((halves & 0x8000u) << 16) | ((halves & 0x7fffu) << 13)) * exp2(112.0);
}

out vec4 oilwave_color;

void oilwave_write(vec4 color) {
    oilwave_color = vec4(clamp(color.rgb, 0.0, 1.0), 1.0) * oilwave_weight;
}

// Defines `void mainImage(out vec4 color, in vec2 pixel)`.
#include "scene"

void main() {
    vec4 oilwave_result = vec4(0.0);
    vec2 oilwave_pixel = vec2(gl_FragCoord);
    mainImage(oilwave_result, oilwave_pixel);
    oilwave_write(oilwave_result);
}
