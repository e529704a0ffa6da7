// Cherry petals that ride the eddies, spin, and part before a foot.
// The helpers that it calls are in ../include.

#pragma parameter count "Count" 70 0 5000 1
#pragma parameter size "Size" 0.036 0.01 0.15 0.001
#pragma color tip_color "Colour" #ffe9f0
#pragma color base_color "Colour at the base" #f3a0ba

void start(inout Thing it) {
    it.angle = radians(360.0) * random();
}

void move(inout Thing it) {
    it.size = size * (0.75 + 0.5 * it.seed);
    drift(it, 1.0);
}

vec4 paint(Thing it, vec2 place) {
    // x runs from -1 at the base to 1 at the tip. Each petal is a little crooked, and some are rolled narrow.
    float crook = random() - 0.5, breadth = mix(0.2, 0.68, sqrt(random())), blush = random();
    vec2 at = 2.5 * (place - 0.5);
    at.y += 0.35 * crook * (at.x * at.x - 0.4);

    // An egg with a notch in its wide end.
    float across = at.y / (breadth * (1.0 + 0.42 * clamp(at.x, -1.0, 1.0)));
    float notch = 0.24 * random() * max(1.0 - abs(at.y) / 0.17, 0.0) * step(0.0, at.x);
    float inside = 1.0 - length(vec2(at.x, across)) - notch;

    // It is cupped, so the side towards the sun is in shade. Faint veins fan out from the base.
    vec2 sun = to_sun * mat2(cos(it.angle), sin(it.angle), -sin(it.angle), cos(it.angle));
    float cup = 0.94 - 0.1 * dot(vec2(0.5 * at.x, across), sun) + 0.06 * (1.0 - smoothstep(0.0, 0.25, inside));
    float veins = waves_of(vec4(4.5 * at.y / (max(at.x, -1.0) + 1.3))).x / (1.0 + 40.0 * fwidth(at.x));
    float pink = (1.0 - smoothstep(-1.1, 0.5 * blush, at.x)) + 0.25 * blush + 0.08 * veins;
    return vec4(mix(tip_color, base_color, clamp(pink, 0.0, 1.0)) * cup, 0.96 * cover_of(0.3 * inside));
}
