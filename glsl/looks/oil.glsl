// A dark, glossy liquid under a thin film, whose colours come from interference.
// Light is linear in here. Squares and square roots stand in for sRGB's curve.

#pragma parameter film "Film" 1.0 0.0 3.0 0.05
#pragma parameter thickness "Thickness in nm" 520.0 100.0 1000.0 5.0
#pragma parameter swirl "Swirl size" 1.0 0.3 3.0 0.05
#pragma parameter clarity "Clarity" 0.03 0.0 1.0 0.01
#pragma parameter glints "Glints" 1.0 0.0 3.0 0.05
#pragma parameter wind "Drift" 0.16 0.0 0.5 0.01
#pragma parameter wind_scale "Drift scale" 5.0 1.0 10.0 0.1
#pragma parameter sun "Sun direction" 325.0 0.0 360.0 1.0

#define FAINT_SLOPE 0.004
#define SMOOTH_WAVES 2

// How far a normal of 1 pushes the film, as a length.
const float PUSH = 0.16;

// From -1 to 1. Each turn of the loop shears the last one's pattern, as stirring does.
float marbling(vec2 place) {
    float size = 1.0;
    for (int i = 0; i < 4; i++) {
        vec4 wave = waves_of(vec4(place.yx * vec2(0.83, 0.71), place.x + place.y, place.x - place.y) / size + 0.37 * float(i));
        place += size * (0.15 * wave.xy + 0.06 * vec2(wave.z + wave.w, wave.w - wave.z));
        size *= 0.58;
    }
    return dot(waves_of(place.xyxy * vec4(0.45, 0.6, 1.3, 1.05) + vec4(0.1, 0.3, 0.6, 0.0)), vec4(0.36, 0.36, 0.14, 0.14));
}

// Eight wavelengths in nm, and the linear sRGB that each adds. Each row sums to 1.
const vec4 SHORT = vec4(435.0, 465.0, 495.0, 525.0), LONG = vec4(555.0, 585.0, 615.0, 645.0);
const mat4x3 SHORT_COLORS = mat4x3(0.06, -0.06, 0.53, -0.03, -0.01, 0.52, -0.16, 0.15, 0.1, -0.26, 0.42, -0.04);
const mat4x3 LONG_COLORS = mat4x3(0.04, 0.4, -0.05, 0.5, 0.17, -0.03, 0.62, -0.04, -0.02, 0.23, -0.03, -0.01);
const float FILM_INDEX = 1.45;

// A film reflects sin^2(pi path / wavelength), where `path` is that of the light inside it.
vec3 interference(float path) {
    // Fringes that are finer than the pixels or the eight wavelengths blend to grey.
    float blur = fwidth(path) / 170.0, order = path / 1900.0;
    order *= order;
    vec3 fringes = SHORT_COLORS * waves_of(path / SHORT) + LONG_COLORS * waves_of(path / LONG);
    return max(0.5 - 0.42 * fringes / (1.0 + blur * blur + order * order), 0.0);
}

// The lean that mirrors the lamp, and its size along and across.
const vec2 LAMP_LEAN = vec2(0.3, 0.0), LAMP_SIZE = vec2(0.11, 0.24);

vec4 look(vec2 position) {
    vec2 normal = normal_at(position), place = (position - 0.5) * extent;
    vec2 lean = -by_sun(normal);
    vec4 bed = scene_at(position + 0.02 * normal * per_length);

    float pattern = marbling((place + PUSH * normal) / (0.8 * swirl));
    // The film thins to nothing in places, and the dark liquid lies bare.
    float depth = thickness * (0.25 * smoothstep(-0.27, -0.17, pattern) + 1.6 * max(pattern + 0.2, 0.0));
    float slant = 0.5 - lean.x, inside = sqrt(1.0 - min(slant * slant, 1.0) / (FILM_INDEX * FILM_INDEX));
    vec3 mirrored = 0.02 + film * (interference(2.0 * FILM_INDEX * depth * inside) - 0.08);

    // The room that it mirrors is bright towards the lamp, and dark behind.
    float room = smoothstep(-0.27, 0.26, lean.x + 0.13 * dot(position - 0.5, to_sun));
    vec3 light = max(mirrored, 0.0) * (0.02 + 0.75 * room * room) + 0.012 * room * room;
    light += glints * 2.5 * glint_of((lean - LAMP_LEAN) / LAMP_SIZE) * (0.3 + max(mirrored, 0.0));
    vec3 color = lit(clarity * bed.rgb * bed.rgb, bed.a * bed.a * light, bed.a * bed.a);
    return on_water(position, vec4(sqrt(color), bed.a));
}
