// A thing, and all that it can sense.

#include "hash.glsl"
#include "sun.glsl"
#include "waves.glsl"

struct Thing {
    vec2 position, velocity;
    float angle; // the way it faces, in radians clockwise from the right
    float size;  // the side of its square, as a length
    float depth; // 0 floats; up to 1, it is under the surface
    float push;  // the weight with which it presses on the water; a held pointer has 1
    float seed;  // its own fixed number from 0 to 1
    vec4 own;
};

uniform float time;  // seconds; starts again every hour
uniform vec2 extent; // the surface's width and height as lengths
uniform float sun_degrees;

vec2 per_length = 1.0 / extent; // turns a length into a change of position
vec2 to_sun = sun_direction(sun_degrees);

// Its own kind, as they were a step ago.

uniform sampler2D oilwave_things; // three texels for each
uniform float oilwave_count, oilwave_kind;
int oilwave_index;

float oilwave_seed(int index) {
    return oilwave_fraction(oilwave_hash(uint(index) + oilwave_hash(uint(oilwave_kind))));
}

Thing oilwave_unpack(vec4 motion, vec4 pose, vec4 own, int index) {
    return Thing(motion.xy, motion.zw, pose.x, pose.y, pose.z, pose.w, oilwave_seed(index), own);
}

Thing oilwave_read(sampler2D things, int index) {
    ivec2 at = ivec2(3 * (index % OILWAVE_THINGS_IN_A_ROW), index / OILWAVE_THINGS_IN_A_ROW);
    return oilwave_unpack(texelFetch(things, at, 0), texelFetch(things, at + ivec2(1, 0), 0), texelFetch(things, at + ivec2(2, 0), 0), index);
}

int thing_count() {
    return int(oilwave_count);
}

int thing_index() {
    return oilwave_index;
}

Thing thing_at(int index) {
    return oilwave_read(oilwave_things, clamp(index, 0, max(thing_count() - 1, 0)));
}

// The ripples.

uniform sampler2D field;
uniform vec2 cells;
uniform float margin, blend;

float oilwave_height(vec2 cell) {
    vec2 state = texelFetch(field, ivec2(clamp(cell, vec2(0.0), cells - 1.0) + margin), 0).rg;
    return mix(state.y, state.x, blend);
}

float height_at(vec2 position) {
    vec2 at = position * cells - 0.5, first = floor(at), t = at - first;
    return mix(mix(oilwave_height(first), oilwave_height(first + vec2(1, 0)), t.x),
               mix(oilwave_height(first + vec2(0, 1)), oilwave_height(first + vec2(1, 1)), t.x), t.y);
}

// The rise over two cells, measured `apart` to each side.
vec2 oilwave_slope(vec2 position, vec2 apart) {
    vec2 x = vec2(apart.x, 0.0), y = vec2(0.0, apart.y);
    return vec2(height_at(position + x) - height_at(position - x), height_at(position + y) - height_at(position - y)) / (apart * cells);
}

// As for a look, but with no wind. It points uphill.
vec2 normal_at(vec2 position) {
    vec2 slope = oilwave_slope(position, 1.0 / cells);
    return slope * inversesqrt(1.0 + dot(slope, slope));
}

// The shore.

// For each cell, the way to the nearest land, in cells. For one of land, that to the nearest water.
uniform sampler2D oilwave_shore_map;

vec2 oilwave_across_shore(vec2 position) {
    vec2 cell = clamp(floor(position * cells), vec2(0.0), cells - 1.0);
    return (cell + 0.5 + texelFetch(oilwave_shore_map, ivec2(cell), 0).xy) / cells - position;
}

// The way to the nearest land or border, as lengths. So its length is the distance.
vec2 to_shore(vec2 position) {
    // Never quite zero, so that it has a direction.
    vec2 inside = clamp(position, 1e-4, 1.0 - 1e-4), ways = (step(0.5, inside) - inside) * extent;
    vec2 way = abs(ways.x) < abs(ways.y) ? vec2(ways.x, 0.0) : vec2(0.0, ways.y);
#ifdef HAS_MASK
    vec2 to_land = oilwave_across_shore(position) * extent;
    if (length(to_land) < length(way)) way = to_land;
#endif
    return way;
}

// People: pointers, blobs, drops and the motion that a camera sees. Those close together count as one.

struct Person {
    vec2 position;
    float presence;  // 1 while they are there, and falling to 0 in the three seconds after
    float splash;    // about 1 after a drop or a fast move, and a tenth of that a second later
    float stillness; // the seconds for which they have kept to one place
};

uniform vec4 oilwave_people[OILWAVE_MOST_PEOPLE];
uniform float oilwave_stillness[OILWAVE_MOST_PEOPLE];
uniform float oilwave_person_count;

int person_count() {
    return int(oilwave_person_count);
}

Person person_at(int index) {
    index = clamp(index, 0, OILWAVE_MOST_PEOPLE - 1);
    return Person(oilwave_people[index].xy, oilwave_people[index].z, oilwave_people[index].w, oilwave_stillness[index]);
}
