// A picture of your own that floats, such as a leaf, a duck or a logo. Give it in the config:
//
//     [things.floats]
//     picture = "duck.png"
//
// The helpers that it calls are in ../include.

#pragma texture picture ""
#pragma parameter count "Count" 14 0 300 1
#pragma parameter size "Size" 0.11 0.01 1.0 0.005
#pragma parameter variety "Variety of size" 0.3 0.0 0.9 0.05
#pragma parameter spin "Spin" 1.0 0.0 2.0 0.05
#pragma parameter wake "Wake" 0.5 0.0 3.0 0.05

// They push each other apart when they are nearer than this share of their size.
const float ROOM = 0.8;

void start(inout Thing it) {
    it.angle = min(spin, 1.0) * radians(360.0) * (random() - 0.5);
}

void move(inout Thing it) {
    it.size = size * (1.0 - variety * it.seed);
    for (int i = 0; i < thing_count(); i++) {
        Thing other = thing_at(i);
        vec2 away = (it.position - other.position) * extent;
        float overlap = max(0.5 * ROOM * (it.size + other.size) - length(away), 0.0);
        it.velocity += 0.004 * overlap * away / (length(away) + 1e-4);
    }
    drift(it, spin);
    // With no spin, it rights itself.
    if (spin == 0.0) it.angle *= 0.97;
    // It leaves a wake only when it moves fast.
    it.push = wake * smoothstep(0.002, 0.008, length(it.velocity));
}

// Until there is a picture.
vec4 leaf(vec2 place) {
    float ripeness = random();
    vec2 at = 2.3 * (place - 0.5);
    at.y += 0.25 * (random() - 0.5) * (1.0 - at.x * at.x);
    float blade = 0.42 * (1.0 - at.x * at.x * 1.3 + 0.3 * at.x * (at.x * at.x - 0.77)) - abs(at.y);
    float stalk = min(0.018 - abs(at.y), min(at.x + 1.08, -at.x));
    float ribs = 0.5 + 0.5 * waves_of(vec4(3.5 * (at.x - 1.1 * abs(at.y)))).x;
    float vein = max(0.5 * pow(max(ribs, 1e-3), 12.0), 1.0 - smoothstep(0.0, 0.035, abs(at.y)));
    vec3 color = mix(vec3(0.9, 0.66, 0.13), vec3(0.72, 0.2, 0.07), clamp(ripeness + 0.25 * at.x - 0.8 * blade + 0.2, 0.0, 1.0));
    return vec4(color * (0.92 + 0.07 * sign(at.y) + 0.06 * ribs - 0.22 * vein), cover_of(0.4 * max(blade, stalk)));
}

vec4 paint(Thing it, vec2 place) {
    if (PICTURE_IS_ZERO) return leaf(place);
    // The picture keeps its shape within the square. For the shadow, a smaller copy of it is read.
    vec2 pixels = vec2(textureSize(picture, 0)), stretch = max(pixels.x, pixels.y) / pixels;
    vec2 at = 0.5 + 1.1 * (place - 0.5) * stretch, softness = max(fwidth(at), blur * stretch);
    vec4 color = textureGrad(picture, at, vec2(softness.x, 0.0), vec2(0.0, softness.y));
    vec2 inside = (0.5 - abs(at - 0.5)) / stretch;
    // Its rim is wet, and lies in the shade of the water that clings to it.
    float inland = textureGrad(picture, at, vec2(0.04 * stretch.x, 0.0), vec2(0.0, 0.04 * stretch.y)).a;
    return vec4(color.rgb * mix(0.55, 1.0, inland), color.a * cover_of(min(inside.x, inside.y)));
}
