// Clear water: the picture, bent and lit by the ripples. Flat water changes nothing.
// Colours are sRGB-encoded, from 0 to 1. The helpers that it calls are in ../include.

#pragma parameter distortion "Distortion" 0.06 0.0 1.0 0.005
#pragma parameter light "Light" 1.0 0.0 3.0 0.05
#pragma parameter glints "Glints" 1.0 0.0 3.0 0.05
#pragma parameter shading "Slope shading" 1.0 0.0 3.0 0.05
#pragma parameter sky "Sky reflection" 1.0 0.0 3.0 0.05
#pragma parameter caustics "Caustics" 1.0 0.0 3.0 0.05
#pragma parameter split "Colour split" 1.0 0.0 3.0 0.05
#pragma parameter sun "Sun direction" 325.0 0.0 360.0 1.0

// Waves fade away below this slope, so that the water comes to rest. With no light, it is the
// slope that moves the picture by a third of a pixel at 1080p.
#define FAINT_SLOPE (light > 0.0 ? 0.002 : 1.0 / (3.0 * 1080.0 * max(abs(distortion), 0.01)))
// Smoothing keeps highlights free of beads. With no light there are none.
#define SMOOTH_WAVES (light > 0.0 ? 2 : 0)

const vec3 SUN_COLOR = vec3(1.0, 0.97, 0.9);
const vec3 SKY_COLOR = vec3(0.72, 0.85, 1.0);

// Colour fringes and glints begin at the slope GENTLE, and are whole from STEEP.
const float GENTLE = 0.06, STEEP = 0.11;
// A sharp crest counts as steep too: its curvature, times this, counts as a slope.
const float CREST_STEEPNESS = 2.2;

// From 0 in gentle waves to 1 in steep ones.
float steepness(vec2 normal, float curvature) {
    vec3 slope = vec3(normal, CREST_STEEPNESS * curvature);
    return clamp((dot(slope, slope) - GENTLE * GENTLE) / (STEEP * STEEP - GENTLE * GENTLE), 0.0, 1.0);
}

// The width of the colour fringes: how much further blue is bent than green, and green than red.
const float FRINGE_WIDTH = 0.025;

// The picture at `position + offset`. Steep waves squeeze it, so three reads along the squeeze
// keep its thin lines whole. Red takes more of the near read, and blue of the far one.
vec4 refraction(vec2 position, vec2 offset, float steep) {
    vec2 fringe = offset * (FRINGE_WIDTH * split * light);
    vec2 apart = squeeze_of(position + offset, 3.0 * fringe) * (steep / 3.0);
    mat3x4 colors = scene_along(position + offset, apart);
    vec4 middle = colors[0], near = colors[1] - middle, far = colors[2] - middle;

    // The fringe as a share of `apart`. The 0.01 keeps that finite where nothing is squeezed.
    vec2 pixels = apart * target_size;
    float shift = steep * dot(fringe * target_size, pixels) / (dot(pixels, pixels) + 0.01);
    return middle + (near + far) / 3.0 + (far - near) * shift * vec4(-0.5, 0.0, 0.5, 0.0);
}

// The slope at which shading and reflection are well under way. Less makes faint ripples bolder.
const float BOLD_SLOPE = 0.173;

// Which way the water faces: x towards the sun and y across it, each from -1 to 1. That is downhill,
// and `normal` points uphill.
vec2 lean_of(vec2 normal) {
    return by_sun(-normal * inversesqrt(mix(dot(normal, normal), 1.0, BOLD_SLOPE * BOLD_SLOPE)));
}

// The share of light that is added under a crest and taken under a trough, at most.
const float CREST_BRIGHTNESS = 0.44, TROUGH_DARKNESS = 0.12;
// The curvature at which they are well under way. Less makes the lines of light wider.
const float BOLD_CURVATURE = 0.0775;

// A crest is a lens that gathers light on the bed; a trough spreads it thinly.
float caustic_gain(float curvature) {
    // From -1 in a trough to 1 on a crest.
    float focus = -curvature * inversesqrt(curvature * curvature + BOLD_CURVATURE * BOLD_CURVATURE);
    float gain = focus * mix(TROUGH_DARKNESS, CREST_BRIGHTNESS, 0.5 + 0.5 * focus);
    return max(1.0 + light * caustics * gain, 0.0);
}

// Between the sunny and the shaded side of a wave. Less for blue, since the sky lights the shade.
const vec3 SHADING_CONTRAST = vec3(0.42, 0.36, 0.28);

vec3 shading_gain(vec2 lean) {
    return max(1.0 + light * shading * lean.x * SHADING_CONTRAST, 0.0);
}

// The share of the sky that steep water mirrors on every side, and more on the sunny one.
const float REFLECTION = 0.12, SUNNY_REFLECTION = 0.16;
// How much darker the sky is overhead than around the sun.
const float SKY_GRADIENT = 0.2;

float mirrored_share(vec2 lean) {
    return min(light * sky * (REFLECTION * dot(lean, lean) + SUNNY_REFLECTION * max(lean.x, 0.0)), 1.0);
}

// The slope on which a glint lies, and its size as a change of slope: towards the sun, and across.
const float GLINT_SLOPE = 0.27;
const vec2 GLINT_SIZE = vec2(0.2, 0.15);
// The brightness of the sun's glint, of a fainter one on the far side, and of the glow around the first.
const float GLINT_BRIGHTNESS = 1.2, BACK_GLINT_BRIGHTNESS = 0.35, GLOW_BRIGHTNESS = 0.3;

float sunlight(vec2 normal, vec2 lean, float steep) {
    vec2 turned = by_sun(normal);
    float glint = glint_of(vec2(abs(turned.x) - GLINT_SLOPE, turned.y) / GLINT_SIZE);
    glint *= steep * (lean.x > 0.0 ? GLINT_BRIGHTNESS : BACK_GLINT_BRIGHTNESS);
    // The two glints must not meet over level water, however wide they are drawn.
    glint *= min(4.0 * lean.x * lean.x, 1.0);

    // The eighth power of the lean keeps the glow close to the glint.
    float glow = max(lean.x, 0.0) * lean.x;
    glow *= glow;
    return glint + GLOW_BRIGHTNESS * glow * glow;
}

// White has no room for highlights, so its shadows are this much weaker too.
const float SHADOW_LOSS_ON_WHITE = 0.3;

vec4 look(vec2 position) {
    vec2 normal = normal_at(position), offset = normal * distortion * per_length;
    if (LIGHT_IS_ZERO) return scene_at(position + offset);

    float curvature = curvature_at(position), steep = steepness(normal, curvature);
    vec2 lean = lean_of(normal);

    // The share of the bed's light that comes through, and the light that the surface adds.
    float mirrored = mirrored_share(lean);
    vec3 gain = caustic_gain(curvature) * shading_gain(lean) * (1.0 - mirrored);
    vec3 added = SKY_COLOR * mirrored * mix(1.0, lean.x, SKY_GRADIENT)
               + SUN_COLOR * light * glints * sunlight(normal, lean, steep);

    vec4 bed = refraction(position, offset, steep);
    vec3 change = bed.rgb * (gain - 1.0) + bed.a * added;
    float whiteness = min(min(bed.r, bed.g), min(bed.b, 1.0));
    change -= min(change, 0.0) * SHADOW_LOSS_ON_WHITE * whiteness;
    return vec4(lit(bed.rgb, change, bed.a), bed.a);
}
