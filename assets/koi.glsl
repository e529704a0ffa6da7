// Koi circling in a dark pond. A scene in Shadertoy's convention: edit it while it runs.
// Software drivers run both sides of an `if`, and a loop at least once, so every term here counts.

// Every motion is a whole multiple of this many turns a second, so nothing jumps when iTime starts
// again each hour.
const float BEAT = 1.0 / 360.0;

// Within 0.005 of cos(2 pi turns), for a quarter of the cost.
#define WAVE(T) T wave(T turns) { T x = 0.25 - abs(turns - round(turns)); return x * (6.1926 - 35.363 * x * x); }
WAVE(float) WAVE(vec2)

// Smooth blotches from -1 to 1.
float blotches(vec2 at) {
    vec2 waves = wave(at + vec2(0.207, 0.175) * wave(at.yx * vec2(0.83, 1.21) + vec2(0.228, 0.116)));
    return waves.x * waves.y;
}

// 1 inside a shape and 0 outside, given how far inside it a point is.
float cover(float depth, float sharpness) {
    return clamp(depth * sharpness + 0.5, 0.0, 1.0);
}

// How far inside the body a point is. x runs from -1 at the tail to 1 at the nose.
float body(vec2 at) {
    float along = clamp(at.x * 0.645 + 0.71, 0.0, 1.0);
    return 0.05 + along * along * (0.6 - 0.4 * along) - length(vec2(max(at.x * 0.56 - 0.308, 0.0) + min(at.x + 0.95, 0.0), at.y));
}

// The nearest of three fans, with rays in it.
float fin(vec2 at, float stroke) {
    // Each has a root, a direction over its reach, and a spread.
    vec4 it = at.x > 0.03 ? vec4(0.5, 0.17, vec2(-1.43, 1.9) + stroke * vec2(0.3, 0.23))
        : at.x > -0.7 ? vec4(-0.2, 0.1, -2.96, 2.22) : vec4(-0.88, 0.0, -1.54, 0.484);
    vec2 offset = at - it.xy;
    float out_ = dot(offset, it.zw), angle = dot(offset, vec2(-it.w, it.z)) * (2.27 - 0.55 * it.x) / max(out_ + 0.15, 0.05);
    float inside = min(min(5.6 - 5.6 * abs(angle), 13.0 * out_), 17.0 - 17.0 * out_ - 5.0 * angle * angle);
    return cover(inside, 1.0) * (0.8 - 0.35 * out_ + 0.09 * wave(angle * 2.07));
}

vec3 pond(vec2 place, float beats) {
    vec2 at = mat2(9.9, 4.84, -4.84, 9.9) * place;
    at += 0.3 * wave(at.yx * 0.207) + 0.14 * wave(at.yx * 0.4615);
    vec2 slab = max(abs(fract(at) - 0.5) - 0.24, 0.0), index = floor(at);
    float tone = fract(index.x * (0.618 + 0.21 * index.y) + 0.377 * index.y);
    float stone = cover(0.054 - dot(slab, slab), 24.0) * (0.55 + 0.45 * tone);
    vec2 clouds = wave(mat2(0.557, 0.318, 0.382, -0.557) * place + beats * vec2(3.0, 2.0));
    float glow = 1.15 + 0.2 * clouds.x * clouds.y - 0.35 * dot(place, place);
    return (vec3(0.03, 0.2, 0.23) + stone * vec3(0.04, 0.1, 0.085)) * max(glow, 0.55);
}

// Fish `n` swims round a circle of its own, one way or the other.
float size_of(float n) { return 0.105 + 0.012 * n; }
float orbit_of(float n) { return 0.25 + 0.1 * fract(n * 0.618); }
float turn_of(float n) { return 1.0 - 4.0 * fract(0.5 * n); }

// xy: from the fish to the pixel; zw: from the circle's centre to the fish.
vec4 fish(float n, vec2 place, vec2 room, float beats) {
    // Two fish share a pace, and mirror each other.
    float pair = floor(0.5 * n);
    vec2 lap = wave(beats * (11.0 + 3.0 * pair) + (pair * 0.41 - vec2(0.0, 0.25))), outwards = turn_of(n) > 0.0 ? lap : -lap.yx;
    vec2 centre = room * (fract(vec2(n * 5.0 + 0.5, n * 4.2 + 2.1) / 6.0) - 0.5);
    return vec4(place - centre - outwards * orbit_of(n), outwards);
}

// Paints fish `n` and its shadow over `rgb`.
vec3 paint(float n, vec4 it, float pixels, float beats, vec3 rgb) {
    // In the fish's own frame and in half lengths of it, bent along its orbit and by the beat of its tail.
    mat2 frame = mat2(-it.w * turn_of(n), it.z, it.z * turn_of(n), it.w);
    vec2 at = frame * it.xy * (1.0 / size_of(n));
    vec2 strokes = wave(beats * (170.0 + 13.0 * n) + 0.159 * n + vec2(0.0, 0.382 * at.x));
    at.y += (0.15 + 0.016 * n) * at.x * at.x + (1.0 - at.x) * (0.035 - 0.0175 * at.x) * strokes.y;
    vec2 side = vec2(at.x, abs(at.y)), eye = side - vec2(0.82, 0.14), rows = wave(at.x * 6.68 + at.y * vec2(7.32, -7.32));
    float scales = rows.x * rows.y * cover(0.55 - at.x, 11.0);
    float marks = blotches(at * vec2(0.796, 1.035) + (n * 0.589 - 0.25)) + 0.05 * scales;
    float depth = body(at), sharpness = 0.65 * size_of(n) * pixels;
    float light = (0.55 + 0.47 * sqrt(clamp(depth * 5.0, 0.0, 1.0))) * (1.0 + 0.035 * scales);
    light *= 1.0 - 0.85 * cover(0.013 - 19.0 * dot(eye, eye), sharpness);

    vec2 below = (at - frame * vec2(0.2, -0.28) - vec2(0.15, 0.0)) * vec2(0.72, 2.3);
    float shadow = max(1.0 - dot(below, below), 0.0);
    rgb *= 1.0 - 0.48 * shadow * shadow;
    bool is_gold = n == 1.0 || n == 4.0, has_black = n == 2.0 || n == 5.0;
    rgb = mix(rgb, is_gold ? vec3(0.965, 0.85, 0.675) : vec3(0.95, 0.765, 0.665), fin(side, strokes.x));

    vec3 white = vec3(0.96, 0.93, 0.86), red = is_gold ? vec3(0.98, 0.62, 0.12) : vec3(0.93, 0.27, 0.08);
    vec3 skin = mix(white, red, cover(marks + (is_gold ? 0.9 : 0.08), 11.0));
    skin = mix(skin, vec3(0.08, 0.09, 0.12), has_black ? cover(-marks - 0.62, 11.0) : 0.0);
    // Deeper fish take on more of the water's colour.
    float murk = 0.25 - 0.05 * n;
    return mix(rgb, skin * (light - light * murk) + vec3(0.05, 0.3, 0.32) * murk, cover(depth, sharpness));
}

void mainImage(out vec4 color, in vec2 pixel) {
    float pixels = min(iResolution.x, iResolution.y), beats = iTime * BEAT;
    vec2 extent = iResolution.xy * (1.0 / pixels), place = pixel * (1.0 / pixels) - 0.5 * extent;
    // Few pixels are near more than one fish. Each that is near adds an octal digit.
    vec4 fishes[6];
    int near = 0;
    for (int i = 5; i >= 0; i--) {
        float n = float(i);
        fishes[i] = fish(n, place, extent - 0.75, beats);
        if (dot(fishes[i].xy, fishes[i].xy) < 3.2 * size_of(n) * size_of(n)) near = near * 8 + i + 1;
    }
    vec3 rgb = pond(place, beats);
    do {
        // With none near, the first is painted, to no effect.
        int index = max(near & 7, 1) - 1;
        vec4 it = fishes[0];
        for (int i = 1; i < 6; i++) it = index == i ? fishes[i] : it;
        rgb = paint(float(index), it, pixels, beats, rgb);
        near >>= 3;
    } while (near > 0);
    color = vec4(rgb, 1.0);
}
