// Koi that school loosely, dart from a splash, come to a hand that keeps still, and now and then rise.
// Distances are lengths, and speeds are lengths in a step. The helpers that it calls are in ../include.

#pragma parameter count "Count" 9 0 100 1
#pragma parameter size "Size" 0.29 0.04 0.6 0.005
#pragma parameter pace "Pace" 1.0 0.1 3.0 0.05
#pragma parameter shyness "Shyness" 1.0 0.0 3.0 0.05
#pragma parameter curiosity "Curiosity" 1.0 0.0 3.0 0.05
#pragma parameter schooling "Schooling" 1.0 0.0 3.0 0.05
#pragma parameter rings "Rings" 1.0 0.0 3.0 0.05

// A fish fills only the middle of its square, and makes its rings with its mouth.
#define BREADTH 0.6
#define PRESS_AHEAD 0.45

// `velocity` holds its speed, and a whim that turns it left or right. `own` holds the beat of its
// tail as a cosine and a sine, how far it is bent, and its fright.

void start(inout Thing it) {
    // It needs room for its whole length.
    for (int tries = 0; tries < 12 && length(to_shore(it.position)) < 0.55 * size; tries++) {
        vec2 from_shore = -normalize(to_shore(it.position));
        it.position = clamp(it.position + 0.1 * size * from_shore * per_length, 0.01, 0.99);
    }
    it.angle = radians(360.0) * random();
    it.size = size;
    it.depth = 0.5;
    it.own.xy = vec2(cos(50.0 * it.seed), sin(50.0 * it.seed));
}

vec2 unit(vec2 way) {
    return way / (length(way) + 1e-6);
}

// From 1 at no distance to 0 at `reach`.
float nearness(vec2 way, float reach) {
    return max(1.0 - length(way) / reach, 0.0);
}

// It steers its head clear of other fish, swims as its neighbours do, and makes for the others.
vec2 school(Thing it, vec2 head) {
    vec2 apart = vec2(0.0), together = vec2(0.0);
    for (int i = 0; i < thing_count(); i++) {
        if (i == thing_index()) continue;
        Thing other = thing_at(i);
        vec2 way = (other.position - head) * extent, along = vec2(cos(other.angle), sin(other.angle));
        vec2 to_body = way - along * clamp(dot(way, along), -0.45 * other.size, 0.25 * other.size);
        apart -= unit(to_body) * nearness(to_body, 0.5 * it.size);
        together += (1.6 * along + 0.8 * unit(way)) * nearness(way, 3.5 * it.size);
    }
    return 3.5 * apart + 0.6 * schooling * together / (1.0 + 0.4 * length(together));
}

// Its speeds at a size of 1, and the most that it bends, in radians over its length: when calm, and in a fright.
const vec2 SPEEDS = vec2(0.0045, 0.06), BENDS = vec2(1.25, 1.9);
// It turns by its bend for each of so many of its lengths that it swims, and by this share of it with its fins.
const float TURNING_LENGTH = 0.7, SCULLING = 0.007;
// It is frightened by a splash within this distance, and sees a hand from this far.
const float FRIGHT_REACH = 0.36, SIGHT = 1.5;
// The share of its fright that is left after a step, and the seconds for which a hand has to keep still.
const float FRIGHT_KEPT = 0.965, PATIENCE = 1.0;
// It rises once in about so many seconds.
const float RISING_PERIOD = 45.0;

void move(inout Thing it) {
    it.size = size * (0.68 + 0.32 * fract(7.3 * it.seed));
    vec2 ahead = vec2(cos(it.angle), sin(it.angle)), side = vec2(-ahead.y, ahead.x);
    vec2 head = it.position + 0.4 * it.size * ahead * per_length;
    float speed = it.velocity.x, bend = it.own.z, fright = FRIGHT_KEPT * it.own.w;
    float whim = 0.994 * it.velocity.y + 0.11 * (random() - 0.5);

    vec2 wish = ahead + whim * side + school(it, head), to_hand = vec2(0.0);
    float interest = 0.0;
    for (int i = 0; i < person_count(); i++) {
        Person person = person_at(i);
        vec2 way = (person.position - head) * extent;
        float scare = min(2.0 * shyness * person.splash * nearness(way, FRIGHT_REACH), 1.0);
        fright = max(fright, scare);
        wish -= 14.0 * scare * unit(way + 0.3 * it.size * ahead);
        float lure = curiosity * person.presence * smoothstep(PATIENCE, 2.0 * PATIENCE, person.stillness) * nearness(way, SIGHT);
        if (lure > interest) {
            interest = lure;
            to_hand = way;
        }
    }
    // Each stops at its own distance, so they lie around a hand and not in a heap.
    float distance_left = max(length(to_hand) - (0.12 + 0.3 * it.seed) * it.size, 0.0);
    wish += 3.5 * interest * unit(to_hand);
    float arrival = min(2.0 * interest, 1.0) * max(1.0 - distance_left / it.size, 0.0);

    // It turns along a shore before it gets there, and slows down if it is heading for one.
    vec2 shore = to_shore(it.position), from_shore = -unit(shore);
    // In a corner it heeds the other side too, or it would turn from one to the other for ever.
    from_shore = unit(from_shore - 0.9 * unit(to_shore(it.position + 0.25 * it.size * from_shore * per_length)));
    float closeness = nearness(shore, (0.95 + 0.9 * fright) * it.size), heading_in = max(-dot(ahead, from_shore), 0.0);
    wish += length(wish) * closeness * (2.5 * from_shore + 2.0 * heading_in * side * sign(dot(side, from_shore) + 0.4 * bend + 1e-3));

    // Its body bends first, and the bend turns it.
    float off_course = atan(dot(wish, side), dot(wish, ahead) + 1e-6);
    bend = mix(bend, clamp(0.9 * off_course, -1.0, 1.0) * mix(BENDS.x, BENDS.y, fright), mix(0.035, 0.3, fright));
    it.angle += bend * (speed / (TURNING_LENGTH * it.size) + SCULLING * (pace + 4.0 * fright));

    // It swims a few strokes, and glides.
    float effort = 1.0 + 0.55 * sin(radians(360.0) * (time / 6.0 + 9.0 * it.seed)) + min(interest, 1.0);
    float wanted = it.size * mix(SPEEDS.x * pace * effort * (1.0 - arrival), SPEEDS.y, fright);
    wanted *= 1.0 - min(1.7 * closeness * heading_in, 0.95);
    speed = mix(speed, wanted, wanted > speed ? mix(0.03, 0.2, fright) : 0.035);
    // It backs off a shore that it would touch.
    vec2 backing = 0.004 * it.size * from_shore * nearness(shore, 0.5 * it.size);
    it.position += (speed * ahead + backing) * per_length + 0.25 * flow_at(it.position);

    float beat = 0.03 + 0.03 * abs(bend) + min(13.0 * wanted / it.size, 0.5);
    it.own = vec4(unit(mat2(cos(beat), sin(beat), -sin(beat), cos(beat)) * it.own.xy), bend, fright);
    it.velocity = vec2(speed, whim);

    // The first fish is drawn first, so it keeps to the greatest depth.
    float cycle = RISING_PERIOD * fract(time / RISING_PERIOD + 31.0 * it.seed);
    float usual = mix(0.62, 0.16, float(thing_index()) / float(thing_count()));
    it.depth = mix(it.depth, mix(cycle < 3.0 ? 0.03 : usual * (1.0 - 0.8 * arrival), 0.7, fright), 0.025);
    it.push = rings * (abs(cycle - 2.6) < 0.04 && it.depth < 0.15 ? 2.2 : 0.5 * fright * max(0.4 - it.depth, 0.0));
}

// Along the fish, x runs from 0 at the tip of its tail to 1 at its nose.
const float TAIL_ROOT = 0.2, SHOULDERS = 0.69, GILLS = 0.79, NOSE = 0.975, GIRTH = 0.092;

// Half the width of its body.
float half_width(float x) {
    float back = clamp((x - TAIL_ROOT) / (SHOULDERS - TAIL_ROOT), 0.0, 1.0), front = max(x - SHOULDERS, 0.0) / (NOSE - SHOULDERS);
    return GIRTH * mix(0.23, 1.0, back * (1.0 + back - back * back)) * sqrt(max(1.0 - front * front * (0.75 + 0.25 * front), 0.0));
}

// A fan with its root at (0, 0), along x. Gives how far inside it a point is, and its rays from -1 to 1.
vec2 fin(vec2 at, float reach, float spread) {
    float out_from_root = length(at), across = at.y / (out_from_root + 0.012);
    float inside = min(reach * (1.0 - 0.3 * across * across / (spread * spread)) - out_from_root, spread * (at.x + 0.012) - abs(at.y));
    return vec2(inside, across / spread);
}

// Smooth blotches from -1 to 1, which differ with `seed`.
float blotches(vec2 at, float seed) {
    vec4 phases = seed * vec4(17.0, 53.0, 89.0, 131.0);
    vec4 warp = waves_of(at * mat4x2(1.9, 1.3, -1.2, 2.3, 3.7, -2.9, 4.9, 3.1) + phases.wzyx);
    return dot(waves_of(at * mat4x2(1.0, 0.25, 0.57, -0.9, 1.45, 0.8, 0.3, 1.4) + 0.09 * warp + phases), vec4(0.45, 0.3, 0.25, 0.2));
}

const vec3 WHITE = vec3(1.0, 0.94, 0.87), RED = vec3(0.98, 0.24, 0.05), ORANGE = vec3(1.0, 0.45, 0.07);
const vec3 GOLD = vec3(1.0, 0.74, 0.32), COPPER = vec3(0.92, 0.55, 0.16), BLACK = vec3(0.06, 0.06, 0.08);

// Six breeds: the colour of the skin, that of its patches, and how much of it the patches and black spots leave.
const vec3 SKINS[6] = vec3[](WHITE, GOLD, WHITE, ORANGE, WHITE, WHITE);
const vec3 PATCHES[6] = vec3[](RED, COPPER, RED, RED, ORANGE, RED);
const vec2 BARE[6] = vec2[](vec2(-0.08, 2.0), vec2(-0.15, 2.0), vec2(0.0, 0.5), vec2(0.2, 2.0), vec2(0.05, 2.0), vec2(-0.1, 0.12));

vec4 paint(Thing it, vec2 place) {
    // `at` is the place on a straight fish. First its bend, which is an arc, is undone.
    float bend = it.own.z;
    vec2 arc = vec2(place.x - 0.53, place.y - 0.5 + 0.045 * bend);
    float inner = max(1.0 - bend * arc.y, 0.05), run = arc.x / inner, turned = bend * run;
    vec2 at = vec2(0.53 + run * inversesqrt(1.0 + 0.58 * turned * turned),
                   (2.0 * arc.y - bend * dot(arc, arc)) / (1.0 + length(vec2(inner, bend * arc.x))));
    // Then the wave that runs back along it, and grows.
    float behind = SHOULDERS + 0.03 - at.x, vigour = 0.075 + min(6.0 * it.velocity.x / it.size, 0.055);
    vec4 wave = waves_of(0.9 * behind - vec4(0.0, 0.25, 0.0, 0.0));
    vec2 swing = vec2(dot(wave.xy, it.own.xy), wave.x * it.own.y - wave.y * it.own.x);
    float reach = vigour * (0.07 + 1.6 * behind * behind), slope = -3.2 * vigour * behind * swing.x - 5.7 * reach * swing.y;
    at = vec2(at.x, 0.0) + (at.y - reach * swing.x) * vec2(0.6 * slope, 1.0) * inversesqrt(1.0 + slope * slope);
    float aside = abs(at.y), width = half_width(at.x);

    // The front fins row, and lie flat in a dart. The tail is forked, and flares as it sweeps.
    float swept = 0.68 + 0.14 * it.own.x * sign(at.y) + 0.17 * it.own.w;
    vec2 way = vec2(-swept, sqrt(max(1.0 - swept * swept, 0.0)));
    vec2 front = fin((vec2(at.x, aside) - vec2(0.765, 0.065)) * mat2(way, -way.y, way.x), 0.16, 0.46);
    vec2 middle = fin((vec2(at.x, aside) - vec2(0.52, 0.05)) * mat2(-0.85, 0.53, -0.53, -0.85), 0.1, 0.36);
    vec2 tail = fin(vec2(TAIL_ROOT + 0.07 - at.x, at.y), 0.27, 0.28 + 0.09 * swing.y * swing.y);
    tail.x = min(tail.x, 0.7 * length(vec2(aside, 0.012)) + at.x - 0.065);
    vec2 fins = front.x > max(middle.x, tail.x) ? front : middle.x > tail.x ? middle : tail;

    // Scales lie in rows around the body, but not on the head. They fade where pixels cannot hold them.
    float around = clamp(at.y / (width + 1e-4), -1.0, 1.0), detail = 1.0 / (1.0 + 3e4 * fwidth(place.x) * fwidth(place.x));
    float row = at.y * (36.0 + 14.0 * around * around);
    vec4 lattice = waves_of(vec4(44.0 * at.x + row, 44.0 * at.x - row, 3.2 * fins.y, 0.0));
    float on_head = smoothstep(-0.012, 0.012, at.x - GILLS - 0.035 * around * around);
    float scales = detail * (1.0 - on_head) * (0.4 - max(lattice.x, lattice.y));

    // Patches lie along the back, and their edges follow the scales.
    int breed = thing_index() % 6;
    float patches = blotches(at * vec2(3.3, 4.2), it.seed) - 0.4 * around * around + 0.05 * scales;
    patches -= 1.5 * (smoothstep(0.89, 0.97, at.x) + 1.0 - smoothstep(0.18, 0.3, at.x)) - 0.12;
    float spots = blotches(at.yx * vec2(8.0, 6.3), it.seed + 0.37) + 0.07 * scales - 0.35 * on_head;
    vec3 skin = mix(SKINS[breed], PATCHES[breed], smoothstep(-0.04, 0.04, patches - BARE[breed].x));
    skin = mix(skin, BLACK, 0.94 * smoothstep(-0.06, 0.06, spots - BARE[breed].y));

    // The body is round. Its flanks fall into shade, and its back has a sheen.
    vec2 sun = to_sun * mat2(cos(it.angle), sin(it.angle), -sin(it.angle), cos(it.angle));
    vec2 lean = vec2(0.8 * smoothstep(0.78, 1.02, at.x), around);
    float up = sqrt(max(1.0 - dot(lean, lean), 0.0)), facing = max(0.85 * up + 0.45 * dot(lean, sun), 0.0);
    float sheen = facing * facing * facing * facing;
    skin = skin * mix(vec3(0.4, 0.43, 0.45), vec3(1.12), facing) * (1.0 + 0.15 * scales) + 0.16 * sheen * sheen * (1.0 + scales);

    // The edge of the gills, the fin along its back, and its eyes.
    skin *= 1.0 - 0.7 * on_head * (1.0 - on_head) * around * around;
    float ridge = smoothstep(0.3, 0.4, at.x) * (1.0 - smoothstep(0.56, 0.66, at.x)), off_ridge = (at.y - 0.012 * ridge * swing.y) / 0.007;
    skin = mix(skin, 0.62 * mix(skin, SKINS[breed], 0.4), 0.75 * ridge * max(1.0 - off_ridge * off_ridge, 0.0));
    skin = mix(skin, BLACK, 0.75 * cover_of(0.0062 - length(vec2(0.7 * (at.x - 0.895), aside - 0.06))));

    // Fins are thin, and clearer towards their edges.
    float body = cover_of(min(min(width - aside, NOSE - at.x), at.x - TAIL_ROOT + 0.02 - aside));
    float rays = detail * lattice.z, thickness = 0.42 + 0.06 * rays + min(12.0 * fins.x, 0.42);
    float finned = cover_of(fins.x) * thickness;
    vec3 fin_color = mix(SKINS[breed], WHITE, 0.5) * (0.9 + 0.04 * rays);
    body *= smoothstep(TAIL_ROOT - 0.03, TAIL_ROOT + 0.04, at.x);
    // A little shade around it sets it off from a fish below.
    float shade = 0.3 * smoothstep(-0.035, 0.01, min(min(width - aside, NOSE - 0.015 - at.x), 0.3 * (at.x - 0.33)));
    float alpha = 1.0 - (1.0 - body) * (1.0 - finned) * (1.0 - shade);
    return vec4(mix(fin_color * finned, skin, body) / (alpha + 1e-4), alpha);
}
