// A sunlit pond: wind, caustics on the bed, the colour of depth, and the sky in the surface.
// Light is linear in here. Squares and square roots stand in for sRGB's curve.

#pragma parameter wind "Wind" 1.0 0.0 2.5 0.05
#pragma parameter wind_direction "Wind direction" 110.0 0.0 360.0 1.0
#pragma parameter wind_scale "Wind scale" 1.0 0.4 3.0 0.05
#pragma parameter depth "Depth" 1.0 0.0 2.5 0.05
#pragma color tint "Tint" #daf3f8
#pragma parameter caustics "Caustics" 1.0 0.0 1.5 0.05
#pragma parameter sky "Sky reflection" 1.0 0.0 3.0 0.05
#pragma parameter glints "Glints" 1.0 0.0 3.0 0.05
#pragma parameter sun "Sun direction" 325.0 0.0 360.0 1.0
#pragma texture sky_picture ""

#define FAINT_SLOPE 0.004
#define SMOOTH_WAVES 1
#define GENTLE_SLOPE 0.24

const vec3 SUN_COLOR = vec3(1.0, 0.95, 0.84);

// How far a normal of 1 moves the bed at depth 1, as a length.
const float REFRACTION = 0.045;
// The share of the light on the bed that comes from the sun, and so makes caustics.
const vec3 SUN_SHARE = vec3(0.62, 0.58, 0.52);
// The light that the water itself scatters back, which shows the sunbeams over a black bed.
const float HAZE = 0.006;

// How much brighter the bed is under water that faces the sun.
const float SHADING = 0.4;

vec4 bed(vec2 position, vec2 normal, vec2 lean) {
    vec2 offset = normal * (REFRACTION * depth * per_length);
    vec3 kept = tint * tint;
    vec3 light = kept / (kept + depth * (1.0 - kept) + 1e-6);
    light *= 1.0 + SHADING * lean.x * inversesqrt(lean.x * lean.x + 0.04);
#ifndef CAUSTICS_IS_ZERO
    light *= mix(vec3(1.0), caustics_at(position + 0.5 * offset), SUN_SHARE * caustics);
#endif
#ifdef GENTLE_WAVES
    vec4 color = scene_at(position + offset);
#else
    vec4 color = refracted_scene(position + offset);
#endif
    return vec4((color.rgb * color.rgb + (HAZE * depth * color.a) * kept * kept) * light, color.a);
}

// The eye looks towards the sun, this far from straight down, as a sine and a cosine.
const vec2 VIEW = vec2(0.74, 0.67);
const vec3 ZENITH = vec3(0.04, 0.13, 0.34), HORIZON = vec3(0.5, 0.95, 1.6), CLOUD = vec3(1.9, 2.6, 3.5);
const float CLOUD_LEAN = 0.165;

// Schlick's form of Fresnel's rule. `lean` is the normal: x towards the sun, and y across.
float mirrored_share(vec2 lean) {
    float grazing = clamp(1.0 + VIEW.x * lean.x - VIEW.y * (1.0 - 0.5 * dot(lean, lean)), 0.0, 0.68);
    float squared = grazing * grazing;
    return 0.02 + 0.98 * squared * squared * grazing;
}

vec3 sky_in(vec2 position, vec2 normal, vec2 lean) {
#ifdef SKY_PICTURE_IS_ZERO
    // Blue, and paler towards a bank of cloud under the sun. Its edge makes the surface glossy.
    float low = smoothstep(0.0, 1.0, (lean.x + 0.1) * (1.0 / 0.3)), edge = lean.x - CLOUD_LEAN - 1.5 * lean.y * lean.y;
    float cloud = smoothstep(-1.0, 1.0, edge / (0.035 + 1.5 * fwidth(edge)));
    return mix(mix(ZENITH, HORIZON, low * low), CLOUD, cloud);
#else
    // A photograph holds a sky far dimmer than it is.
    vec3 photo = texture(sky_picture, position - 0.25 * normal * per_length).rgb;
    return 9.0 * photo * photo;
#endif
}

// The lean that mirrors the sun, and how far off it sparkles still show.
const vec2 SUN_LEAN = vec2(0.13, 0.0);
const float GLITTER = 0.085, SUN_BRIGHTNESS = 18.0;
// Wavelets too fine for the grid break the sun's image into sparkles, one where their crests meet.
// They ride on the larger waves, so the sparkles come and go.
const vec4 WAVELETS_X = vec4(53.0, -41.0, 13.0, 37.0), WAVELETS_Y = vec4(17.0, 29.0, -59.0, 44.0);
const vec4 WAVELETS_RIDE = vec4(5.0, -7.0, 3.0, -4.0);

float sunlight(vec2 position, vec2 lean) {
    vec2 miss = (lean - SUN_LEAN) * (1.0 / GLITTER), place = position * extent;
    float crests = dot(waves_of(WAVELETS_X * place.x + WAVELETS_Y * place.y + WAVELETS_RIDE * (lean.x + lean.y)), vec4(0.25));
    // On a fine ring the sun's image is thinner than a pixel, and would flicker.
    float thin = fwidth(miss.x), spot = max(crests - 0.47 - 0.5 * dot(miss, miss), 0.0);
    return SUN_BRIGHTNESS * spot * spot / (1.0 + 6.0 * thin * thin);
}

// Colours up to the first of these are shown as they are, and brighter ones roll off to the second.
const float KNEE = 0.707, BRIGHTEST = 0.985;

vec3 encoded(vec3 light, float white) {
    // What one channel cannot hold spills into the others, as it does in a camera.
    vec3 color = sqrt(light + 0.12 * max(max(light.r, max(light.g, light.b)) - white * white, 0.0));
    float room = (BRIGHTEST - KNEE) * white;
    vec3 left = clamp(1.0 - (color - KNEE * white) * (1.0 / (3.0 * room + 1e-9)), 0.0, 1.0);
    return min(color, BRIGHTEST * white - room * left * left * left);
}

vec4 look(vec2 position) {
    vec2 normal = normal_at(position);
    vec2 lean = -by_sun(normal);
    float mirrored = 0.0;
    vec3 above = vec3(0.0);
#ifndef SKY_IS_ZERO
    mirrored = min(sky * mirrored_share(lean), 1.0);
    above += mirrored * sky_in(position, normal, lean);
#endif
#ifndef GLINTS_IS_ZERO
    above += SUN_COLOR * (glints * sunlight(position, lean));
#endif
    vec4 below = bed(position, normal, lean);
    vec3 light = below.rgb * (1.0 - mirrored) + below.a * below.a * above;
    return on_water(position, vec4(encoded(light, below.a), below.a));
}
