// A pond: wind, caustics on the bed, the colour of depth, foam, and the sky in the surface.
// Light is linear in here. Squares and square roots stand in for sRGB's curve.
// The helpers that it calls are in ../include.

#pragma parameter wind "Wind" 1.0 0.0 2.5 0.05
#pragma parameter wind_direction "Wind direction" 110.0 0.0 360.0 1.0
#pragma parameter wind_scale "Wind scale" 1.0 0.4 3.0 0.05
#pragma parameter depth "Depth" 1.0 0.0 2.5 0.05
#pragma parameter exposure "Exposure" 1.0 0.0 4.0 0.05
#pragma parameter caustics "Caustics" 1.0 0.0 1.5 0.05
#pragma parameter sky "Sky reflection" 1.0 0.0 3.0 0.05
#pragma parameter clouds "Clouds" 0.35 0.0 1.0 0.05
#pragma parameter trees "Trees" 0.5 0.0 1.0 0.05
#pragma parameter glints "Glints" 1.0 0.0 3.0 0.05
#pragma parameter glint_size "Glint size" 1.0 0.3 3.0 0.05
#pragma parameter glow "Glow" 1.0 0.0 4.0 0.05
#pragma parameter foam "Foam" 1.0 0.0 3.0 0.05
#pragma parameter flow_life "Current lasts, s" 3.0 0.5 30.0 0.1
#pragma parameter sun "Sun direction" 325.0 0.0 360.0 1.0
#pragma color tint "Tint" #daf3f8
#pragma color sky_color "Sky" #80b8f4
#pragma color sun_color "Sun" #fff8e8
#pragma texture sky_picture ""

#define FAINT_SLOPE 0.004
#define SMOOTH_WAVES 1
// The wind's waves would bend the ripples' rings of light into polygons, so `bed` makes those itself.
#define RIPPLE_CAUSTICS 0

// The share of the light that comes from all of the sky, and so makes no caustics.
const float SKYLIGHT = 0.36;
// The colours of the sun and the sky under which the bed looks as its picture does.
const vec3 NOON_SUN = vec3(1.0, 0.946, 0.828), NOON_SKY = vec3(0.252, 0.521, 0.916);

vec3 sunlight = (1.0 - SKYLIGHT) * sun_color * sun_color / NOON_SUN;
vec3 skylight = SKYLIGHT * mix(sky_color * sky_color / NOON_SKY, vec3(dot(sky_color * sky_color, vec3(1.0)) / dot(NOON_SKY, vec3(1.0))), 0.6);

// How far a normal of 1 moves the bed at depth 1, as a length.
const float REFRACTION = 0.05;
// How much brighter the bed is under water that faces the sun, and the lean at which that is well under way.
const float SHADING_CONTRAST = 0.45, BOLD_LEAN = 0.2;
// The light that a ripple's crest gathers and its trough loses, and the curvature at which that is well under way.
const float CREST_LIGHT = 1.9, TROUGH_SHADE = 0.7, BOLD_CURVATURE = 0.05;
// The light that the water itself scatters back, which shows the sunbeams over a black bed.
const float HAZE = 0.008;
const float WETNESS = 0.7;

vec4 bed(vec2 position, vec2 normal, vec2 lean, float crest) {
    vec2 offset = normal * (REFRACTION * depth) * per_length;
    vec4 color = refracted_scene(position + offset);

    crest *= min(depth, 1.0);
    vec3 focus = vec3(1.0 + crest * mix(TROUGH_SHADE, CREST_LIGHT, max(crest, 0.0)));
    // Ripples break up the wind's net of light.
    if (!CAUSTICS_IS_ZERO) focus *= mix(caustics_at(position + 0.5 * offset), vec3(1.0), abs(crest));
    vec3 light = skylight + sunlight * max(mix(vec3(1.0), focus, 0.9 * caustics), 0.0);
    light *= 1.0 + SHADING_CONTRAST * lean.x * inversesqrt(lean.x * lean.x + BOLD_LEAN * BOLD_LEAN);

    // All of the light is left at depth 0, and the tint at depth 1.
    vec3 water_color = max(tint * tint, 0.001), haze = HAZE * depth * water_color * water_color;
    // Wet things are darker and deeper in colour than dry ones.
    vec3 wet = color.rgb * color.rgb * (1.0 + WETNESS * min(depth, 1.0) * (color.rgb - 0.7 * color.a));
    return vec4((wet + color.a * haze) * light * water_color / mix(water_color, vec3(1.0), depth), color.a);
}

// The eye looks towards the sun, this far from straight down, as a sine and a cosine.
const vec2 VIEW = vec2(0.69, 0.72);
// The share that water mirrors from straight above, and the most that a steep wave does.
const float LEAST_REFLECTION = 0.027, MOST_REFLECTION = 0.42;

// Schlick's form of Fresnel's rule. It nears its limit, but never levels off.
float mirrored_share(vec2 lean) {
    float grazing = max(1.0 - VIEW.y * (1.0 - 0.5 * dot(lean, lean)) + VIEW.x * lean.x, 0.0), squared = grazing * grazing;
    float share = 6.0 * squared * squared * grazing;
    return LEAST_REFLECTION + share / (1.0 + share / MOST_REFLECTION);
}

// From one place to another a length away, level water mirrors as much more of the sky as this lean would.
const float PERSPECTIVE = 0.2;
// The brightness of the blue, of the clouds, and of the haze around the sun.
const float BLUE_BRIGHTNESS = 0.7, CLOUD_BRIGHTNESS = 2.5, HAZE_BRIGHTNESS = 2.2;
// The clouds, and the leaves of the trees, in a lean of 1.
const float CLOUD_DETAIL = 3.3, LEAF_DETAIL = 9.0;
// Four directions in which no pattern repeats.
const mat4x2 SCATTER = mat4x2(1.0, 0.1, 0.62, 0.93, -0.17, 0.79, -0.87, 0.71);

// What lies overhead in the direction `view`, which is a lean: x towards the sun, and y across.
vec3 painted_sky(vec2 view) {
    // Where waves squeeze the sky, a pixel holds much of it, so its shapes are softened.
    float squeeze = fwidth(view.x) + fwidth(view.y);
    vec4 billows = waves_of(CLOUD_DETAIL * view * SCATTER + vec4(0.1, 0.45, 0.8, 0.3));
    vec4 leaves = waves_of(LEAF_DETAIL * view.yx * SCATTER + 0.3 * billows) / (1.0 + 900.0 * squeeze * squeeze);
    float shape = dot(billows, vec4(0.25)) + dot(leaves, vec4(0.07));

    float cloud = smoothstep(-1.0, 1.0, (shape + 1.3 * clouds - 0.68) / (0.26 + 8.0 * squeeze));
    float near_sun = 1.0 / (1.0 + 40.0 * dot(view - vec2(0.42, 0.0), view - vec2(0.42, 0.0)));
    vec3 blue = sky_color * sky_color, white = mix(blue, sun_color * sun_color, 0.38);
    vec3 color = mix(BLUE_BRIGHTNESS * blue, CLOUD_BRIGHTNESS * white * (1.0 + 0.6 * shape), cloud) + HAZE_BRIGHTNESS * near_sun * white;

    // Trees stand all around, but not towards the sun.
    float among = length(view - vec2(0.16, 0.0)) - 0.3 * max(view.x - 0.16, 0.0) + 0.07 * shape + dot(leaves, vec4(0.014)) + 0.3 * trees - 0.42;
    return color * (1.0 - min(4.0 * trees, 0.9) * smoothstep(-1.0, 1.0, among / (0.012 + squeeze)));
}

// A normal of 1 moves a photograph by this length.
const float PHOTO_DISTORTION = 0.25;
// It holds a sky far dimmer than it is, and its whites, such as lamps, dimmer still.
const float PHOTO_BRIGHTNESS = 4.5, LAMP_BRIGHTNESS = 50.0;
// How wide the glow around its lamps is, as a share of the picture, and how bright.
const float LAMP_GLOW_SIZE = 0.07, LAMP_GLOW = 26.0;

vec3 photographed_sky(vec2 position, vec2 normal) {
    vec2 at = position - PHOTO_DISTORTION * normal * per_length;
    vec3 photo = texture(sky_picture, at).rgb, haze = textureGrad(sky_picture, at, vec2(LAMP_GLOW_SIZE, 0.0), vec2(0.0, LAMP_GLOW_SIZE)).rgb;
    // A lamp is far brighter than what is around it.
    float lamp = smoothstep(0.6, 1.0, max(photo.r, max(photo.g, photo.b))) * (1.0 - min(haze.r, min(haze.g, haze.b)));
    float darkness = 1.0 - smoothstep(0.2, 0.7, dot(haze, vec3(1.0 / 3.0)));
    return photo * photo * (PHOTO_BRIGHTNESS + LAMP_BRIGHTNESS * lamp * lamp * lamp * darkness) + glow * LAMP_GLOW * darkness * haze * haze;
}

// The lean that mirrors the sun, and how far from it there are still glints, along and across.
const vec2 GLINT_LEAN = vec2(0.14, 0.0), GLINT_SPREAD = vec2(0.032, 0.11);
// The brightness of a glint and of its glow, and the size of each: 1 would run them together.
const float GLINT_BRIGHTNESS = 9.0, GLINT_SIZE = 0.36, GLOW_BRIGHTNESS = 0.45, GLOW_SIZE = 1.05;

// A glint lies where a wave has the right lean and wavelets meet on it. So glints are strung along the
// waves, and on a ripple they run together into a line.
float sun_in_water(vec2 lean, float rippled, vec4 wavelets) {
    vec2 miss = (lean - GLINT_LEAN) / GLINT_SPREAD;
    // On a fine ripple they would be thinner than a pixel, and flicker. There they are widened and dimmed.
    float steep = fwidth(miss.x), thin = 1.0 / (1.0 + 5.0 * steep * steep);
    float square = (0.85 - dot(wavelets, vec4(0.25))) * mix(1.0, 0.2, rippled * rippled) + 0.4 * (thin * miss.x * miss.x + miss.y * miss.y);
    float glint = max(1.0 - square / (GLINT_SIZE * glint_size), 0.0), halo = 1.0 / (1.0 + max(square, 0.0) / GLOW_SIZE);
    halo *= halo * halo;
    return sqrt(thin) * (GLINT_BRIGHTNESS * glint * glint * glint + glow * GLOW_BRIGHTNESS * halo * halo);
}

// Wavelets that are too fine for the grid: how many lie in a length of 1, and how far they lean in a wind.
const float WAVELETS = 38.0, WAVELET_LEAN = 0.0075;
// The larger waves move them by so many turns for a lean of 1, which makes them shimmer.
const vec4 SHIMMER = vec4(9.0, -12.0, 7.0, -8.0);

// The memory holds the foam, and in zw how far its bubbles have been carried, as lengths.
#pragma memory 180

// Water is churned by a current from this speed on, as a length in a step, and by a stamp from this weight.
const float CHURNING_SPEED = 0.009, CHURNING_WEIGHT = 1.1;
// The foam that they make, and the seconds in which it dissolves.
const float CURRENT_FOAM = 70.0, STAMP_FOAM = 8.0, FOAM_LIFE = 6.0;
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
const float FOAM_OPACITY = 2.6, FOAM_HAZE = 0.3;
// The holes in foam, and its bubbles, in a length of 1.
const float FOAM_HOLES = 19.0, FOAM_BUBBLES = 83.0;

// The share of the water that foam hides. As it dissolves its holes grow, until a lace is left.
float foam_cover(vec2 position, vec4 wavelets) {
    vec4 memory = memory_at(position);
    vec2 place = position * extent + memory.zw;
    vec4 large = waves_of(FOAM_HOLES * place * SCATTER + 0.12 * wavelets.wxyz);
    vec4 small = waves_of(FOAM_BUBBLES * place.yx * SCATTER + 0.6 * large);
    float hole = abs(dot(large, vec4(0.24))) + 0.75 * abs(dot(small, vec4(0.3)));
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
    // From -1 in a ripple's trough to 1 on its crest.
    float curvature = curvature_at(position), crest = -curvature * inversesqrt(curvature * curvature + BOLD_CURVATURE * BOLD_CURVATURE);
    vec4 wavelets = waves_of(WAVELETS * (position * extent) * SCATTER + SHIMMER * normal.xyyx / (1.0 + 6.0 * length(normal)));
    vec2 fine = WAVELET_LEAN * min(wind, 1.0) * (SCATTER * wavelets);
    vec4 below = bed(position, normal + 1.5 * fine, lean, crest);

    vec2 aside = PERSPECTIVE * by_sun((position - 0.5) * extent / sqrt(max(0.56 * max(extent.x, extent.y), 1.0)));
    float mirrored = min(sky * mirrored_share(lean), 1.0);
    vec3 above = mirrored * (SKY_PICTURE_IS_ZERO ? painted_sky(lean + aside + 0.2 * fine) : photographed_sky(position, normal + 0.5 * fine));
    above += sun_color * sun_color * glints * sun_in_water(lean + 0.2 * aside, min(abs(crest) + 1.5 * abs(height_at(position)), 1.0), wavelets);

    // Alpha is squared as the colours are.
    float white = below.a * below.a;
    vec3 light = below.rgb * (1.0 - mirrored) + white * above;
    if (!FOAM_IS_ZERO) light = mix(light, white * FOAM_COLOR * (skylight + sunlight * (1.0 + lean.x)), foam_cover(position, wavelets));
    return on_water(position, vec4(encoded(exposure * light, below.a), below.a));
}
