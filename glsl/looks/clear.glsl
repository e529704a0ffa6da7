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
// With no light, the normal is the original's, and gentle waves have no cheaper form.
#define GENTLE_SLOPE (light > 0.0 ? 0.06 : 0.0)
#define SMOOTH_WAVES (light > 0.0 ? 2 : 0)

const vec3 SUN_COLOR = vec3(1.0, 0.97, 0.9);
const vec3 SKY_COLOR = vec3(0.72, 0.85, 1.0);

// How much further blue is bent than green, and green than red.
const float DISPERSION = 0.025;

// From 0 in gentle waves, where only the cheap terms show, to 1 in steep ones.
float steepness(vec2 normal, float curvature) {
    return clamp((dot(normal, normal) + 5.0 * curvature * curvature - 0.0036) * 120.0, 0.0, 1.0);
}

vec4 refraction(vec2 position, vec2 normal, float steep) {
    vec2 offset = normal * (distortion * per_length);
#if defined(LIGHT_IS_ZERO) || defined(GENTLE_WAVES)
    return scene_at(position + offset);
#else
    const float THIRD = 1.0 / 3.0;
    // Three reads both keep thin lines whole and split the colours.
    vec2 seen = position + offset, colors = offset * (DISPERSION * split * light);
    vec2 apart = squeeze_of(seen, 3.0 * colors) * (steep * THIRD), pixels = apart * target_size;
    float hue = 0.5 * steep * dot(colors * target_size, pixels) / (dot(pixels, pixels) + 0.01);
    mat3x4 three = scene_along(seen, apart);
    vec4 middle = three[0], near = three[1], far = three[2];
    return middle + (near + far - 2.0 * middle) * THIRD + (far - near) * hue * vec4(-1.0, 0.0, 1.0, 0.0);
#endif
}

// The squared normal at which the lighting is about half as strong as it gets.
const float HALF_LIT = 0.03;

// How the water leans: x towards the sun and y across it, each from -1 to 1. The eye makes much of
// faint ripples and little more of steep ones.
vec2 lean_of(vec2 normal) {
    return by_sun(-normal * inversesqrt(mix(dot(normal, normal), 1.0, HALF_LIT)));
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

float mirrored_share(vec2 lean) {
    return min(light * sky * (MIRROR * dot(lean, lean) + SUNWARD_MIRROR * max(lean.x, 0.0)), 1.0);
}

// The normal that mirrors the sun, and how far off it may be, along and across. Faint waves never reach it.
const float SUN_NORMAL = 0.27;
const vec2 SUN_SIZE = vec2(0.2, 0.15);
// The brightness of the sun's image, of a fainter light opposite it, and of the glow around it.
const float SUN_GLINT = 1.2, BACK_GLINT = 0.35, SUN_GLOW = 0.3;

float sunlight(vec2 normal, vec2 lean, float steep) {
    float glow = max(lean.x, 0.0) * lean.x;
    glow *= glow;
    float sum = SUN_GLOW * glow * glow;
#ifndef GENTLE_WAVES
    vec2 turned = by_sun(normal), miss = vec2(abs(turned.x) - SUN_NORMAL, turned.y) * (1.0 / SUN_SIZE);
    // The two images must not meet over level water, however wide they are drawn.
    sum += glint_of(miss) * steep * min(4.0 * lean.x * lean.x, 1.0) * (lean.x > 0.0 ? SUN_GLINT : BACK_GLINT);
#endif
    return sum;
}

// While a parameter is 0, NAME_IS_ZERO is defined, and its term is compiled out. The light comes before
// the picture, so that a software driver can work it out while it waits for memory.
vec4 look(vec2 position) {
    vec2 normal = normal_at(position);
    float curvature = curvature_at(position), steep = steepness(normal, curvature);
#ifdef LIGHT_IS_ZERO
    return refraction(position, normal, steep);
#else
    // The share of the picture's light that comes through, and the light that the surface adds.
    vec3 gain = vec3(1.0), added = vec3(0.0);
    vec2 lean = lean_of(normal);
#ifndef CAUSTICS_IS_ZERO
    gain *= focus_gain(curvature);
#endif
#ifndef SHADING_IS_ZERO
    gain *= slope_gain(lean);
#endif
#ifndef SKY_IS_ZERO
    float mirrored = mirrored_share(lean);
    gain *= 1.0 - mirrored;
    added += SKY_COLOR * (mirrored * mix(1.0, lean.x, SKY_GRADIENT));
#endif
#ifndef GLINTS_IS_ZERO
    added += SUN_COLOR * (light * glints * sunlight(normal, lean, steep));
#endif
    vec4 scene = refraction(position, normal, steep);
    vec3 change = scene.rgb * (gain - 1.0) + scene.a * added;
    // A pale picture has little room for more light, and the shadows must not outweigh that.
    change -= min(change, 0.0) * (0.3 * min(min(scene.r, scene.g), min(scene.b, 1.0)));
    return vec4(lit(scene.rgb, change, scene.a), scene.a);
#endif
}
