// A dark, glossy liquid under a thin film, whose colours come from interference.
// Light is linear in here. Squares and square roots stand in for sRGB's curve.
// The helpers that it calls are in ../include.

#pragma parameter film "Film" 1.0 0.0 3.0 0.05
#pragma parameter thickness "Thickness in nm" 520.0 100.0 1000.0 5.0
#pragma parameter swirl "Swirl size" 1.0 0.3 3.0 0.05
#pragma parameter clarity "Clarity" 0.03 0.0 1.0 0.01
#pragma parameter glints "Glints" 1.0 0.0 3.0 0.05
#pragma parameter wind "Drift" 0.16 0.0 0.5 0.01
#pragma parameter wind_scale "Drift scale" 5.0 1.0 10.0 0.1
#pragma parameter sun "Sun direction" 325.0 0.0 360.0 1.0

#pragma parameter healing "Heals in, s" 60.0 2.0 300.0 1.0
#pragma parameter flow_life "Current lasts, s" 4.0 0.5 30.0 0.1
#pragma parameter flow_curl "Current curls" 0.5 0.0 3.0 0.05

#define FAINT_SLOPE 0.004
#define SMOOTH_WAVES 2

// The memory holds how far the film has been carried: from each place back to where its oil came
// from, as lengths. Unlike a colour, that does not blur, so the lines stay sharp at any size.
#pragma memory

vec4 remember(vec2 position) {
    vec2 back = carried_memory(position).xy - flow_at(position) * extent;
    return vec4(back * (1.0 - 3.0 / (60.0 * healing)), 0.0, 0.0);
}

// The largest swirls, as a length. There are so many sizes, each this share of the last.
const float SWIRL_SIZE = 0.8, SWIRL_SHRINK = 0.58;
const int SWIRL_SIZES = 4;
// How far each size drags the pattern along the axes, and along the diagonals.
const float SWIRL_DRAG = 0.15, DIAGONAL_DRAG = 0.06;

// From -1 to 1. Each turn of the loop shears the last one's pattern, as stirring does.
// The unnamed numbers only keep the waves from lining up.
float marbling(vec2 place) {
    float size = 1.0;
    for (int i = 0; i < SWIRL_SIZES; i++) {
        vec4 wave = waves_of(vec4(place.yx * vec2(0.83, 0.71), place.x + place.y, place.x - place.y) / size + 0.37 * float(i));
        place += size * (SWIRL_DRAG * wave.xy + DIAGONAL_DRAG * vec2(wave.z + wave.w, wave.w - wave.z));
        size *= SWIRL_SHRINK;
    }
    return dot(waves_of(place.xyxy * vec4(0.45, 0.6, 1.3, 1.05) + vec4(0.1, 0.3, 0.6, 0.0)), vec4(0.36, 0.36, 0.14, 0.14));
}

// Where the marbling is under this, the dark liquid lies bare. The film's rim is this wide and this thick.
const float BARE_BELOW = -0.22, RIM_WIDTH = 0.05, RIM_THICKNESS = 0.25;
// Inside its rim the film thickens, in ridges. More ridges give more bands of colour; more
// thickening makes them greyer.
const float THICKENING = 0.55, RIDGES = 3.4, RIDGE_HEIGHT = 0.42;

// In nm.
float film_thickness(float pattern) {
    float inside = pattern - BARE_BELOW;
    // The rim is never sharper than a pixel.
    float rim = smoothstep(-1.0, 1.0, inside / (RIM_WIDTH + fwidth(inside)));
    inside = max(inside - 0.4 * RIM_WIDTH, 0.0);
    float ridge = 0.5 - 0.5 * waves_of(vec4(RIDGES * inside)).x;
    return thickness * (RIM_THICKNESS * rim + THICKENING * inside + RIDGE_HEIGHT * ridge);
}

// Eight wavelengths in nm, and the linear sRGB that each adds. Each row sums to 1.
const vec4 SHORT = vec4(435.0, 465.0, 495.0, 525.0), LONG = vec4(555.0, 585.0, 615.0, 645.0);
const mat4x3 SHORT_COLORS = mat4x3(0.06, -0.06, 0.53, -0.03, -0.01, 0.52, -0.16, 0.15, 0.1, -0.26, 0.42, -0.04);
const mat4x3 LONG_COLORS = mat4x3(0.04, 0.4, -0.05, 0.5, 0.17, -0.03, 0.62, -0.04, -0.02, 0.23, -0.03, -0.01);
const float REFRACTIVE_INDEX = 1.45;
// SATURATION goes up to 0.5. Bands fade to grey on a path over GREY_PATH, or one that changes by
// GREY_CHANGE in a pixel.
const float SATURATION = 0.42, GREY_PATH = 1900.0, GREY_CHANGE = 170.0;

// A film reflects sin^2(pi path / wavelength), where `path` is that of the light inside it, in nm.
// `slant` is the sine of the angle at which the light comes in.
vec3 interference(float depth, float slant) {
    float bent = min(abs(slant), 1.0) / REFRACTIVE_INDEX;
    float path = 2.0 * REFRACTIVE_INDEX * depth * sqrt(1.0 - bent * bent);
    vec3 bands = SHORT_COLORS * waves_of(path / SHORT) + LONG_COLORS * waves_of(path / LONG);
    vec2 greying = vec2(fwidth(path) / GREY_CHANGE, path * path / (GREY_PATH * GREY_PATH));
    return max(0.5 - SATURATION * bands / (1.0 + dot(greying, greying)), 0.0);
}

// The room that it mirrors is dark behind the eye and bright towards the lamp: the leans between
// which it brightens, and how much of that also happens from one side of the surface to the other.
const float ROOM_DARK_LEAN = -0.27, ROOM_BRIGHT_LEAN = 0.26, ROOM_GRADIENT = 0.09;
const float ROOM_DARKEST = 0.07, ROOM_BRIGHTNESS = 0.75;
// The share that the bare liquid mirrors, and a white gloss over everything.
const float BARE_REFLECTION = 0.02, GLOSS = 0.012;

// The lean that mirrors the lamp, and the size of its glint along and across.
const vec2 GLINT_LEAN = vec2(0.3, 0.0), GLINT_SIZE = vec2(0.11, 0.24);
// Its brightness, and how much of it is white and not the film's colour.
const float GLINT_BRIGHTNESS = 2.5, GLINT_WHITENESS = 0.3;

// How far a normal of 1 moves the film and the bed, as lengths; and the slant of the light on level oil.
const float FILM_DISTORTION = 0.16, BED_DISTORTION = 0.02, LEVEL_SLANT = 0.5;

vec4 look(vec2 position) {
    // `normal` points uphill. `lean` is the way the oil faces: x towards the lamp, and y across.
    vec2 normal = normal_at(position), lean = -by_sun(normal);
    vec4 bed = scene_at(position + BED_DISTORTION * normal * per_length);

    vec2 place = (position - 0.5) * extent + memory_at(position).xy + FILM_DISTORTION * normal;
    vec3 colors = interference(film_thickness(marbling(place / (SWIRL_SIZE * swirl))), LEVEL_SLANT - lean.x);
    // A film of no thickness adds nothing.
    vec3 mirrored = max(BARE_REFLECTION + film * (colors - (0.5 - SATURATION)), 0.0);

    float room = smoothstep(ROOM_DARK_LEAN, ROOM_BRIGHT_LEAN, lean.x + ROOM_GRADIENT * dot(position - 0.5, to_sun));
    room *= room;
    vec3 light = mirrored * (ROOM_DARKEST + ROOM_BRIGHTNESS * room) + GLOSS * room;
    light += glints * GLINT_BRIGHTNESS * glint_of((lean - GLINT_LEAN) / GLINT_SIZE) * (GLINT_WHITENESS + mirrored);

    // Alpha is squared as the colours are.
    float white = bed.a * bed.a;
    return on_water(position, vec4(sqrt(lit(clarity * bed.rgb * bed.rgb, white * light, white)), bed.a));
}
