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

// Each fish swims round a circle of its own.
struct Fish {
    float size, orbit, turn;
    vec2 outwards; // from the circle's centre to the fish
    vec2 offset;   // from the fish to the pixel, in half lengths of the fish
};

Fish fish(int i, vec2 place) {
    float n = float(i), size = 0.105 + 0.012 * n, orbit = 0.25 + 0.1 * fract(n * 0.618);
    float turn = 1.0 - 2.0 * mod(n, 2.0), lap = iTime * BEAT * (11.0 + mod(n * 5.0 + 0.5, 7.0) - 0.5) * turn + n * 2.1;
    vec2 room = iResolution.xy / min(iResolution.x, iResolution.y) - 0.75;
    vec2 centre = room * (vec2(mod(n * 5.0 + 0.5, 6.0) / 6.0, fract(n * 0.7 + 0.35)) - 0.5);
    vec2 outwards = vec2(cos(lap), sin(lap));
    return Fish(size, orbit, turn, outwards, (place - centre - outwards * orbit) / size);
}

// Paints fish `i` and its shadow over `rgb`.
vec3 paint(int i, vec2 place, vec3 rgb) {
    Fish it = fish(i, place);
    float n = float(i), size = it.size, orbit = it.orbit, turn = it.turn;
    vec2 outwards = it.outwards, offset = it.offset;

    // In the fish's own frame, bent along its orbit and by the beat of its tail.
    mat2 frame = mat2(-outwards.y * turn, outwards.x, outwards.x * turn, outwards.y);
    vec2 at = frame * offset;
    float stroke = iTime * BEAT * (170.0 + 13.0 * n) + n;
    at.y += 0.4 * size / orbit * at.x * at.x + 0.035 * (1.0 - at.x) * (1.0 - 0.5 * at.x) * sin(stroke + 2.4 * at.x);
    rgb *= 1.0 - 0.42 * cover(body(at - frame * vec2(0.2, -0.28)), 0.17);

    vec3 white = vec3(0.96, 0.93, 0.86), red = i == 1 || i == 4 ? vec3(0.98, 0.62, 0.12) : vec3(0.93, 0.27, 0.08);
    vec2 side = vec2(at.x, abs(at.y));
    float fins = fin(side, vec2(0.5, 0.17), normalize(vec2(-0.6 + 0.2 * sin(stroke), 0.8)), 0.42, 0.5)
               + fin(side, vec2(-0.2, 0.1), vec2(-0.8, 0.6), 0.27, 0.4)
               + fin(side, vec2(-0.88, 0.0), vec2(-0.954, 0.3), 0.62, 0.36);
    rgb = mix(rgb, mix(white, red, 0.25), min(fins, 1.0));

    float depth = body(at), blur = 1.0 / (size * min(iResolution.x, iResolution.y));
    float scales = sin(at.x * 42.0 + at.y * 46.0) * sin(at.x * 42.0 - at.y * 46.0) * cover(0.55 - at.x, 0.06);
    float marks = blotches(at * vec2(5.0, 6.5) + n * 3.7) + 0.05 * scales;
    vec3 skin = mix(white, red, cover(marks + (i == 1 || i == 4 ? 0.9 : 0.08), 0.06));
    skin = mix(skin, vec3(0.08, 0.09, 0.12), i == 2 || i == 5 ? cover(-marks - 0.62, 0.06) : 0.0);
    skin *= (0.55 + 0.47 * sqrt(clamp(depth / 0.2, 0.0, 1.0))) * (1.0 + 0.035 * scales);
    skin *= 1.0 - 0.85 * cover(0.026 - distance(side, vec2(0.82, 0.14)), blur);
    // Deeper fish take on more of the water's colour.
    return mix(rgb, mix(skin, vec3(0.05, 0.3, 0.32), 0.25 - 0.05 * n), cover(depth, blur));
}

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 place = (pixel - 0.5 * iResolution.xy) / min(iResolution.x, iResolution.y);
    // Few pixels are near more than one fish, and software drivers run both sides of an `if`.
    int near = 0;
    for (int i = FISH - 1; i >= 0; i--) {
        vec2 offset = fish(i, place).offset;
        if (dot(offset, offset) < 3.2) near = near * 8 + i + 1;
    }
    vec3 rgb = pond(place);
    for (; near > 0; near >>= 3) rgb = paint((near & 7) - 1, place, rgb);
    color = vec4(rgb, 1.0);
}
