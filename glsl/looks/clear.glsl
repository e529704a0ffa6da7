// Clear water: the picture, bent and lit by the ripples. Flat water changes nothing.
// Colours are sRGB-encoded, from 0 to 1.

#pragma parameter distortion "Distortion" 0.06 0.0 1.0 0.005
#pragma parameter light "Light" 1.0 0.0 3.0 0.05
#pragma parameter glints "Glints" 1.0 0.0 3.0 0.05
#pragma parameter shading "Slope shading" 1.0 0.0 3.0 0.05
#pragma parameter sky "Sky reflection" 1.0 0.0 3.0 0.05
#pragma parameter caustics "Caustics" 1.0 0.0 3.0 0.05
#pragma parameter split "Colour split" 1.0 0.0 3.0 0.05
#pragma parameter sun "Sun direction" 325.0 0.0 360.0 1.0

// Waves fade away below this slope, so that the water comes to rest. With no light, that is a
// shift of a third of a pixel at 1080p.
#define FAINT_SLOPE (light > 0.0 ? 0.002 : 1.0 / (3.0 * 1080.0 * max(abs(distortion), 0.01)))

const vec3 SUN_COLOR = vec3(1.0, 0.97, 0.9);
const vec3 SKY_COLOR = vec3(0.72, 0.85, 1.0);

// How much further blue is bent than green, and green than red.
const float DISPERSION = 0.025;

vec4 refraction(vec2 position, vec2 normal) {
    vec2 offset = normal * (distortion * per_length);
#if defined(LIGHT_IS_ZERO) || defined(SPLIT_IS_ZERO)
    return scene_at(position + offset);
#else
    // Green lies between red and blue, which saves a third look at the scene.
    vec2 apart = offset * (DISPERSION * split * light);
    vec4 red = scene_at(position + offset - apart), blue = scene_at(position + offset + apart);
    return vec4(red.r, 0.5 * (red.g + blue.g), blue.b, 0.5 * (red.a + blue.a));
#endif
}

// The squared normal at which the lighting is about half as strong as it gets.
const float HALF_LIT = 0.03;

// How the water leans: x towards the sun and y across it, each from -1 to 1. The eye makes much of
// faint ripples and little more of steep ones.
vec2 lean_of(vec2 normal) {
    vec2 lean = -normal * inversesqrt(mix(dot(normal, normal), 1.0, HALF_LIT));
    return vec2(dot(lean, to_sun), dot(lean, vec2(-to_sun.y, to_sun.x)));
}

// The squared curvature at which a lens is about half as strong as it gets.
const float HALF_FOCUSED = 0.006;
// The share of light that the strongest lens adds under a crest, and takes under a trough.
const float CREST_GAIN = 0.44, TROUGH_LOSS = 0.12;

// A crest is a lens that gathers light on the bed; a trough spreads it thinly.
float focus_gain(float curvature) {
    float focus = -curvature * inversesqrt(curvature * curvature + HALF_FOCUSED);
    float gain = 0.5 * focus * (CREST_GAIN + TROUGH_LOSS + (CREST_GAIN - TROUGH_LOSS) * focus);
    return max(1.0 + light * caustics * gain, 0.0);
}

// Less for blue, because the sky still reaches the shadows.
const vec3 SLOPE_CONTRAST = vec3(0.42, 0.36, 0.28);

vec3 slope_gain(vec2 lean) {
    return max(1.0 + light * shading * lean.x * SLOPE_CONTRAST, 0.0);
}

// The share of the sky that the steepest water mirrors anywhere, and more towards the sun.
const float MIRROR = 0.12, SUNWARD_MIRROR = 0.16;
// How much brighter the sky is around the sun than overhead.
const float SKY_GRADIENT = 0.2;

vec3 with_sky(vec4 color, vec2 lean) {
    float mirrored = MIRROR * dot(lean, lean) + SUNWARD_MIRROR * max(lean.x, 0.0);
    vec3 above = SKY_COLOR * (color.a * mix(1.0, lean.x, SKY_GRADIENT));
    return mix(color.rgb, above, min(light * sky * mirrored, 1.0));
}

// The lean that mirrors the sun, and how far off it may be, along and across.
const float SUN_LEAN = 0.5;
const vec2 SUN_SIZE = vec2(0.19, 0.24);
// The brightness of the sun's image, of a fainter light opposite it, and of the glow around it.
const float SUN_GLINT = 0.75, BACK_GLINT = 0.26, SUN_GLOW = 0.3;

float sunlight(vec2 lean) {
    vec2 miss = vec2(abs(lean.x) - SUN_LEAN, lean.y) / SUN_SIZE;
    // A glint thinner than a pixel is widened and dimmed, so that it does not shimmer.
    vec2 dx = dFdx(miss), dy = dFdy(miss);
    float sharpness = 1.0 / min(1.0 + 1.5 * (dot(dx, dx) + dot(dy, dy)), 4.0);
    float spot = max(1.0 - dot(miss, miss) * sharpness, 0.0);
    float glow = max(lean.x, 0.0) * lean.x;
    glow *= glow;
    return spot * spot * sharpness * (lean.x > 0.0 ? SUN_GLINT : BACK_GLINT) + SUN_GLOW * glow * glow;
}

// While a parameter is 0, NAME_IS_ZERO is defined, and its term is compiled out.
vec4 look(vec2 position) {
    vec2 normal = normal_at(position);
    vec4 color = refraction(position, normal);
#ifndef LIGHT_IS_ZERO
    vec2 lean = lean_of(normal);
#ifndef CAUSTICS_IS_ZERO
    color.rgb *= focus_gain(curvature_at(position));
#endif
#ifndef SHADING_IS_ZERO
    color.rgb *= slope_gain(lean);
#endif
#ifndef SKY_IS_ZERO
    color.rgb = with_sky(color, lean);
#endif
#ifndef GLINTS_IS_ZERO
    color.rgb += SUN_COLOR * (color.a * light * glints * sunlight(lean));
#endif
#endif
    return color;
}
