// A sunlit pond: wind, caustics on the bed, the colour of depth, and the sky in the surface.
// Light is linear in here. Squares and square roots stand in for sRGB's curve.
// The helpers that it calls are in ../include.

#pragma parameter wind "Wind" 1.0 0.0 2.5 0.05
#pragma parameter wind_direction "Wind direction" 110.0 0.0 360.0 1.0
#pragma parameter wind_scale "Wind scale" 1.0 0.4 3.0 0.05
#pragma parameter depth "Depth" 1.0 0.0 2.5 0.05
#pragma color tint "Tint" #daf3f8
#pragma parameter caustics "Caustics" 1.0 0.0 1.5 0.05
#pragma parameter sky "Sky reflection" 1.0 0.0 3.0 0.05
#pragma parameter glints "Glints" 1.0 0.0 3.0 0.05
#pragma parameter foam "Foam" 1.0 0.0 3.0 0.05
#pragma parameter flow_life "Current lasts, s" 3.0 0.5 30.0 0.1
#pragma parameter sun "Sun direction" 325.0 0.0 360.0 1.0
#pragma texture sky_picture ""

#define FAINT_SLOPE 0.004
#define SMOOTH_WAVES 1

// How far a normal of 1 moves the bed at depth 1, as a length.
const float REFRACTION = 0.045;
// How much brighter the bed is under water that faces the sun, and the lean at which that is well under way.
const float SHADING_CONTRAST = 0.4, BOLD_LEAN = 0.2;
// How much of the light on the bed is sunlight, and so makes caustics. The rest is skylight.
const vec3 CAUSTIC_CONTRAST = vec3(0.62, 0.58, 0.52);
// The light that the water itself scatters back, which shows the sunbeams over a black bed.
const float HAZE = 0.006;

vec4 bed(vec2 position, vec2 normal, vec2 lean) {
    vec2 offset = normal * (REFRACTION * depth) * per_length;
    vec4 color = refracted_scene(position + offset);

    // All of the light is left at depth 0, and the tint at depth 1.
    vec3 water_color = max(tint * tint, 0.001);
    vec3 light = water_color / mix(water_color, vec3(1.0), depth);
    light *= 1.0 + SHADING_CONTRAST * lean.x * inversesqrt(lean.x * lean.x + BOLD_LEAN * BOLD_LEAN);
    if (!CAUSTICS_IS_ZERO) light *= mix(vec3(1.0), caustics_at(position + 0.5 * offset), CAUSTIC_CONTRAST * caustics);

    vec3 haze = HAZE * depth * water_color * water_color;
    return vec4((color.rgb * color.rgb + color.a * haze) * light, color.a);
}

// The eye looks towards the sun, this far from straight down, as a sine and a cosine.
const vec2 VIEW = vec2(0.74, 0.67);
// The share that water mirrors from straight above, and a limit that keeps steep waves under a sixth.
const float LEAST_REFLECTION = 0.02, MOST_GRAZING = 0.68;

// Schlick's form of Fresnel's rule.
float mirrored_share(vec2 lean) {
    float facing = VIEW.y * (1.0 - 0.5 * dot(lean, lean)) - VIEW.x * lean.x;
    float grazing = clamp(1.0 - facing, 0.0, MOST_GRAZING), squared = grazing * grazing;
    return mix(squared * squared * grazing, 1.0, LEAST_REFLECTION);
}

// The sky as level water mirrors it, as gentle waves do, and as steep ones do. The last is a bank of
// cloud under the sun, and is the reflection that stands out.
const vec3 DIM_SKY = vec3(0.04, 0.13, 0.34), SHEEN_COLOR = vec3(0.5, 0.95, 1.6), REFLECTION_COLOR = vec3(1.9, 2.6, 3.5);
// The leans between which the sheen comes in.
const float SHEEN_START = -0.1, SHEEN_END = 0.2;
// The lean at which the reflection begins, how soft its edge is, and how much that edge curves.
const float REFLECTION_START = 0.165, REFLECTION_SOFTNESS = 0.035, REFLECTION_ROUNDNESS = 1.5;

vec3 painted_sky(vec2 lean) {
    float sheen = smoothstep(SHEEN_START, SHEEN_END, lean.x);
    float edge = lean.x - REFLECTION_START - REFLECTION_ROUNDNESS * lean.y * lean.y;
    // The edge is never sharper than a pixel or two.
    float cloud = smoothstep(-1.0, 1.0, edge / (REFLECTION_SOFTNESS + 1.5 * fwidth(edge)));
    return mix(mix(DIM_SKY, SHEEN_COLOR, sheen * sheen), REFLECTION_COLOR, cloud);
}

// A photograph holds a sky far dimmer than it is. A normal of 1 moves it by PHOTO_DISTORTION, as a length.
const float PHOTO_BRIGHTNESS = 9.0, PHOTO_DISTORTION = 0.25;

vec3 photographed_sky(vec2 position, vec2 normal) {
    vec3 photo = texture(sky_picture, position - PHOTO_DISTORTION * normal * per_length).rgb;
    return PHOTO_BRIGHTNESS * photo * photo;
}

const vec3 GLINT_COLOR = vec3(1.0, 0.95, 0.84);
const float GLINT_BRIGHTNESS = 18.0;
// The lean on which glints lie, and how far from it they still show. More spread gives more glints.
const vec2 GLINT_LEAN = vec2(0.13, 0.0);
const float GLINT_SPREAD = 0.085;
// From 0 for no glints, to 1 for glints that run together.
const float GLINT_SIZE = 0.53;
// Four wavelets, too fine for the grid, make a glint where their crests meet: their crests in a length
// of 1 along x and y, and how far the larger waves move them, which makes the glints twinkle.
const vec4 WAVELETS_X = vec4(53.0, -41.0, 13.0, 37.0), WAVELETS_Y = vec4(17.0, 29.0, -59.0, 44.0);
const vec4 TWINKLE = vec4(5.0, -7.0, 3.0, -4.0);

float sunlight(vec2 position, vec2 lean) {
    vec2 place = position * extent, miss = (lean - GLINT_LEAN) / GLINT_SPREAD;
    float crests = dot(waves_of(WAVELETS_X * place.x + WAVELETS_Y * place.y + TWINKLE * (lean.x + lean.y)), vec4(0.25));
    float spot = max(crests - (1.0 - GLINT_SIZE) - 0.5 * dot(miss, miss), 0.0);
    // On a fine ring a glint is thinner than a pixel and would flicker, so it is dimmed there.
    float thinness = fwidth(miss.x);
    return GLINT_BRIGHTNESS * spot * spot / (1.0 + 6.0 * thinness * thinness);
}

// The memory holds the foam, and in zw how far its bubbles have been carried, as lengths.
#pragma memory 180

// Water is churned by a current from this speed on, as a length in a step, and by a stamp from this weight.
const float CHURNING_SPEED = 0.0065, CHURNING_WEIGHT = 1.1;
// The foam that they make, and the seconds in which it dissolves.
const float CURRENT_FOAM = 55.0, STAMP_FOAM = 8.0, FOAM_LIFE = 6.0;
// How far foam spreads in a step, and the farthest that its bubbles are drawn out, as lengths.
const float FOAM_SPREAD = 0.0022, BUBBLE_STRETCH = 0.02;

vec4 remember(vec2 position) {
    vec2 flow = flow_at(position), from = position - flow, apart = FOAM_SPREAD * per_length;
    vec2 a = from + apart * vec2(0, 1.4), b = from + apart * vec2(1.2, -0.7), c = from + apart * vec2(-1.2, -0.7);
    vec4 last = (memory_at(a) + memory_at(b) + memory_at(c)) / 3.0 * water_at(a) * water_at(b) * water_at(c);
    float churned = CURRENT_FOAM * max(length(flow * extent) - CHURNING_SPEED, 0.0)
                  + STAMP_FOAM * max(touch_at(position) - CHURNING_WEIGHT, 0.0);
    // The 0.1 takes the last of it away, which dissolving by a share never would.
    float amount = clamp(last.x - 2.5 * (last.x + 0.1) / (60.0 * FOAM_LIFE) + foam * churned, 0.0, 8.0);
    vec2 carried = last.zw - flow * extent;
    return vec4(amount, 0.0, carried * min(30.0 * amount, 0.99) / max(length(carried) / BUBBLE_STRETCH, 1.0));
}

const vec3 FOAM_COLOR = vec3(1.15, 1.36, 1.45);
// How well thick foam hides the water, and how much the bubbles under it cloud its holes.
const float FOAM_OPACITY = 3.2, FOAM_HAZE = 0.14;
// The holes in foam, and its bubbles, in a length of 1.
const float FOAM_HOLES = 24.0, FOAM_BUBBLES = 105.0;
// Four directions in which no pattern repeats.
const mat4x2 FOAM_WAVES = mat4x2(1.0, 0.1, 0.62, 0.93, -0.17, 0.79, -0.87, 0.71);

// The share of the water that foam hides. As it dissolves its holes grow, until a lace is left.
float foam_cover(vec2 position) {
    vec4 memory = memory_at(position);
    vec2 place = position * extent + memory.zw;
    vec4 large = waves_of(FOAM_HOLES * place * FOAM_WAVES);
    vec4 small = waves_of(FOAM_BUBBLES * place.yx * FOAM_WAVES + 0.6 * large);
    float hole = abs(dot(large, vec4(0.3))) + 0.6 * abs(dot(small, vec4(0.3)));
    float fullness = sqrt(memory.x / (memory.x + 1.0)), thickness = max(fullness - hole, 0.0);
    float hiding = FOAM_OPACITY * thickness * thickness + FOAM_HAZE * fullness * fullness;
    return hiding / (1.0 + hiding);
}

// Colours up to HIGHLIGHTS_START are shown as they are, and brighter ones roll off to BRIGHTEST.
const float HIGHLIGHTS_START = 0.707, BRIGHTEST = 0.985;
// How much of a colour that is too bright spills into the other channels, as it does in a camera.
const float HIGHLIGHT_WHITENING = 0.12;

// From linear light to an sRGB colour of at most `white`.
vec3 encoded(vec3 light, float white) {
    float excess = max(max(light.r, max(light.g, light.b)) - white * white, 0.0);
    vec3 color = sqrt(light + HIGHLIGHT_WHITENING * excess);
    // A cubic, which leaves the straight line without a crease.
    float room = (BRIGHTEST - HIGHLIGHTS_START) * white;
    vec3 left = clamp(1.0 - (color - HIGHLIGHTS_START * white) / (3.0 * room + 1e-9), 0.0, 1.0);
    return min(color, BRIGHTEST * white - room * left * left * left);
}

vec4 look(vec2 position) {
    // `normal` points uphill. `lean` is the way the water faces: x towards the sun, and y across.
    vec2 normal = normal_at(position), lean = -by_sun(normal);
    vec4 below = bed(position, normal, lean);

    float mirrored = min(sky * mirrored_share(lean), 1.0);
    vec3 above = mirrored * (SKY_PICTURE_IS_ZERO ? painted_sky(lean) : photographed_sky(position, normal));
    above += GLINT_COLOR * glints * sunlight(position, lean);

    // Alpha is squared as the colours are.
    vec3 light = below.rgb * (1.0 - mirrored) + below.a * below.a * above;
    if (!FOAM_IS_ZERO) light = mix(light, below.a * below.a * FOAM_COLOR * (1.0 + 0.6 * lean.x), foam_cover(position));
    return on_water(position, vec4(encoded(light, below.a), below.a));
}
