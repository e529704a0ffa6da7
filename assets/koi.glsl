// Koi circling in a dark pond. A scene in Shadertoy's convention: edit it while it runs.

const int FISH = 6;
// Every motion is a whole multiple of this, so nothing jumps when iTime starts again each hour.
const float BEAT = 6.2831853 / 360.0;

// Smooth blotches from -1 to 1.
float blotches(vec2 at) {
    return sin(at.x + 1.3 * sin(at.y * 0.83 + 1.7)) * sin(at.y + 1.1 * sin(at.x * 1.21 + 0.4));
}

// 1 inside a shape and 0 outside, given how far inside it a point is.
float cover(float depth, float blur) {
    return smoothstep(-blur, blur, depth);
}

// How far inside the body a point is. x runs from -1 at the tail to 1 at the nose.
float body(vec2 at) {
    float x = clamp(at.x, -1.0, 1.0), girth = 0.05 + 0.2 * smoothstep(-1.1, 0.45, x);
    return girth - length(vec2(max(at.x - 0.55, 0.0) * 0.56 + min(at.x + 0.95, 0.0), at.y));
}

// A fan that spreads from `root` along `direction`, with rays in it.
float fin(vec2 at, vec2 root, vec2 direction, float reach, float spread) {
    vec2 offset = at - root;
    float out_ = dot(offset, direction) / reach, across = dot(offset, vec2(-direction.y, direction.x)) / reach;
    float angle = across / max(out_ + 0.15, 0.05) / spread;
    float shape = cover(1.0 - abs(angle), 0.12) * cover(out_, 0.05) * cover(1.0 - out_ - 0.3 * angle * angle, 0.04);
    return shape * (0.8 - 0.35 * out_ + 0.09 * sin(angle * 13.0));
}

vec3 pond(vec2 place) {
    vec2 at = mat2(0.9, 0.44, -0.44, 0.9) * place * 11.0;
    at += 0.3 * sin(at.yx * 1.3 + vec2(0.5, 2.1)) + 0.14 * sin(at.yx * 2.9);
    vec2 slab = abs(fract(at) - 0.5);
    float tone = fract(dot(floor(at), vec2(0.618, 0.377)) + 0.21 * floor(at.x) * floor(at.y));
    float stone = cover(0.23 - length(max(slab - 0.24, 0.0)), 0.06) * (0.55 + 0.45 * tone);
    float glow = 0.8 + 0.25 * blotches(place * 3.5 + vec2(sin(iTime * BEAT * 7.0), 0.0)) - 0.35 * dot(place, place);
    return (vec3(0.03, 0.2, 0.23) + stone * vec3(0.04, 0.1, 0.085)) * (0.35 + max(glow, 0.2));
}

void mainImage(out vec4 color, in vec2 pixel) {
    float short_side = min(iResolution.x, iResolution.y);
    vec2 place = (pixel - 0.5 * iResolution.xy) / short_side, room = iResolution.xy / short_side - 0.75;
    vec3 rgb = pond(place);

    for (int i = 0; i < FISH; i++) {
        float n = float(i), size = 0.105 + 0.012 * n, turn = i % 2 == 0 ? 1.0 : -1.0;
        float orbit = 0.25 + 0.1 * fract(n * 0.618);
        float lap = iTime * BEAT * (11.0 + float(i * 5 % 7)) * turn + n * 2.1;
        vec2 centre = room * vec2(float(i * 5 % FISH) / 5.0 - 0.5, fract(n * 0.7 + 0.3) - 0.5);
        vec2 outwards = vec2(cos(lap), sin(lap));
        vec2 offset = (place - centre - outwards * orbit) / size;
        if (dot(offset, offset) > 3.6) continue;

        // In the fish's own frame, bent along its orbit and by the beat of its tail.
        mat2 frame = mat2(-outwards.y * turn, outwards.x, outwards.x * turn, outwards.y);
        vec2 at = frame * offset;
        float stroke = iTime * BEAT * (170.0 + 13.0 * n) + n;
        at.y += 0.4 * size / orbit * at.x * at.x + 0.035 * (1.0 - at.x) * (1.0 - 0.5 * at.x) * sin(stroke + 2.4 * at.x);
        rgb *= 1.0 - 0.42 * cover(body(at - frame * vec2(0.2, -0.28)), 0.17);

        vec3 white = vec3(0.96, 0.93, 0.86), red = i % 3 == 1 ? vec3(0.98, 0.62, 0.12) : vec3(0.93, 0.27, 0.08);
        vec2 side = vec2(at.x, abs(at.y));
        float fins = fin(side, vec2(0.5, 0.17), normalize(vec2(-0.6 + 0.2 * sin(stroke), 0.8)), 0.42, 0.5)
                   + fin(side, vec2(-0.2, 0.1), vec2(-0.8, 0.6), 0.27, 0.4)
                   + fin(side, vec2(-0.88, 0.0), vec2(-0.954, 0.3), 0.62, 0.36);
        rgb = mix(rgb, mix(white, red, 0.25), min(fins, 1.0));

        float depth = body(at), blur = 1.0 / (size * short_side);
        float scales = sin(at.x * 42.0 + at.y * 46.0) * sin(at.x * 42.0 - at.y * 46.0) * cover(0.55 - at.x, 0.06);
        float marks = blotches(at * vec2(5.0, 6.5) + n * 3.7) + 0.05 * scales;
        vec3 skin = mix(white, red, cover(marks + (i % 3 == 1 ? 0.9 : 0.08), 0.06));
        skin = mix(skin, vec3(0.08, 0.09, 0.12), i % 3 == 2 ? cover(-marks - 0.62, 0.06) : 0.0);
        skin *= (0.55 + 0.47 * sqrt(clamp(depth / 0.2, 0.0, 1.0))) * (1.0 + 0.035 * scales);
        skin *= 1.0 - 0.85 * cover(0.026 - distance(side, vec2(0.82, 0.14)), blur);
        // Deeper fish take on more of the water's colour.
        rgb = mix(rgb, mix(skin, vec3(0.05, 0.3, 0.32), 0.25 - 0.05 * n), cover(depth, blur));
    }
    color = vec4(rgb, 1.0);
}
