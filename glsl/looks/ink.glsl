// Paper marbling: each touch lets a colour fall on clear water, and the current draws it into threads.
// Light is linear in here. Squares and square roots stand in for sRGB's curve.
// The helpers that it calls are in ../include.

#pragma color ink_1 "First ink" #c4152e
#pragma color ink_2 "Second ink" #10286e
#pragma color ink_3 "Third ink" #f2b21c
#pragma color ink_4 "Fourth ink" #067a6c
#pragma parameter amount "Ink" 1.0 0.0 3.0 0.05
#pragma parameter threads "Threads" 1.0 0.0 2.0 0.05
#pragma parameter fading "Fades in, s" 90.0 2.0 600.0 1.0
#pragma parameter flow_life "Current lasts, s" 7.0 0.5 30.0 0.1
#pragma parameter flow_curl "Current curls" 1.0 0.0 3.0 0.05
#pragma parameter distortion "Distortion" 0.03 0.0 1.0 0.005
#pragma parameter light "Light" 1.0 0.0 3.0 0.05
#pragma parameter sun "Sun direction" 325.0 0.0 360.0 1.0

#define FAINT_SLOPE 0.003
#define SMOOTH_WAVES 2

// The memory holds how much there is of each of the four inks.
#pragma memory 405

// How far a touch spatters its ink, as a length. The unnamed numbers only make the blot ragged.
const float SPATTER = 0.012;

float spattered_touch(vec2 position) {
    vec4 wave = waves_of((position * extent) * mat4x2(13.0, 5.0, -6.0, 17.0, 11.0, -15.0, 19.0, 3.0));
    vec2 way = SPATTER * (vec2(1.0, 0.0) + 0.4 * (wave.xy + wave.zw));
    mat2 third_turn = mat2(-0.5, 0.866, -0.866, -0.5);
    return touch_at(position) + touch_at(position + way * per_length)
         + touch_at(position + third_turn * way * per_length) + touch_at(position + way * third_turn * per_length);
}

// How much of its ink a touch of 1 lets fall, and the most that there can be in one place.
const float POURED = 2.0, MOST_INK = 3.0;

vec4 remember(vec2 position) {
    vec4 inks = carried_memory(position);
    // The 0.05 takes the last of it away, which fading by a share never would.
    inks = max(inks - 3.0 * (inks + 0.05) / (60.0 * fading), 0.0);
    // Each touch takes the next ink, which pushes out the others.
    vec4 fresh = MOST_INK * vec4(equal(ivec4(touch_count() % 4), ivec4(1, 2, 3, 0)));
    return mix(inks, fresh, 1.0 - exp(-POURED * amount * spattered_touch(position)));
}

// How well an ink of 1 hides the bed. More makes faint threads bolder.
const float OPACITY = 9.0;
// As an ink thins out, it parts into so many lines. They are this much clearer between, and lighter.
const float LINES = 2.6, LINE_CLARITY = 0.92, LINE_CONTRAST = 0.35;

// The colour of the inks, and the share of the bed that they hide.
vec4 paint(vec4 inks) {
    // The strongest ink wins, so that they lie side by side and do not turn to mud.
    vec4 shares = inks * inks * inks * inks;
    shares /= dot(shares, vec4(1.0)) + 1e-20;
    vec3 color = mat4x3(ink_1 * ink_1, ink_2 * ink_2, ink_3 * ink_3, ink_4 * ink_4) * shares;

    // Lines of equal strength are finer than the memory's cells. They fade where pixels cannot hold them.
    float turns = LINES * threads * sqrt(dot(inks, shares)), crowding = fwidth(turns);
    float line = min(threads, 1.0) * waves_of(vec4(turns)).x / (1.0 + 30.0 * crowding * crowding);
    float cover = 1.0 - exp(-OPACITY * dot(inks, vec4(1.0)) * (1.0 - LINE_CLARITY * line));
    return vec4(color * (1.0 + LINE_CONTRAST * line), cover);
}

// How far the ink's shadow lies from it on the bed, as a length; and how dark it is.
const float SHADOW_DISTANCE = 0.014, SHADOW_DARKNESS = 0.45;
// The ink floats, so waves move it this much less than the bed.
const float FLOATING_SHARE = 0.3;
// Between the sunny and the shaded side of a wave, and the lean at which that is well under way.
const float SHADING_CONTRAST = 0.35, BOLD_LEAN = 0.2;
// The sky that the sunny side mirrors. The lean on which a glint lies, and its size along and across.
const float SHEEN = 0.05;
const vec2 GLINT_LEAN = vec2(0.27, 0.0), GLINT_SIZE = vec2(0.14, 0.11);

vec4 look(vec2 position) {
    // `normal` points uphill. `lean` is the way the water faces: x towards the sun, and y across.
    vec2 normal = normal_at(position), lean = -by_sun(normal), offset = normal * distortion * per_length;
    vec4 bed = scene_at(position + offset), ink = paint(memory_at(position + FLOATING_SHARE * offset));
    float shade = dot(memory_at(position + offset + SHADOW_DISTANCE * to_sun * per_length), vec4(OPACITY));

    // Alpha is squared as the colours are.
    float white = bed.a * bed.a;
    vec3 color = mix(bed.rgb * bed.rgb * (1.0 - SHADOW_DARKNESS * shade / (1.0 + shade)), white * ink.rgb, ink.a);

    float facing = lean.x * inversesqrt(dot(lean, lean) + BOLD_LEAN * BOLD_LEAN);
    float shine = SHEEN * max(facing, 0.0) + 0.6 * glint_of((lean - GLINT_LEAN) / GLINT_SIZE);
    color = lit(color, light * (color * SHADING_CONTRAST * facing + white * shine), white);
    return on_water(position, vec4(sqrt(max(color, 0.0)), bed.a));
}
