#version 330 core
// One step of one thing. Each of its three texels works all of it out, and keeps its own part.

#include "include/thing.glsl"
#include "include/paint.glsl"
#include "include/finite.glsl"
#include "simulation/land.glsl"

uniform float oilwave_started; // how many have been started
uniform float oilwave_moves;   // 0 to only start the others
uniform float oilwave_step;

out vec4 oilwave_part;

bool oilwave_crosses_land(vec2 from, vec2 to) {
#ifdef HAS_MASK
    return crosses_land(from * cells + margin, to * cells + margin);
#else
    return false;
#endif
}

vec2 oilwave_in_water(vec2 position) {
    return oilwave_crosses_land(position, position) ? position + oilwave_across_shore(position) : position;
}

Thing oilwave_new() {
    vec2 position = vec2(0.5);
    for (int tries = 0; tries < 64; tries++) {
        position.x = oilwave_random();
        position.y = oilwave_random();
        if (!oilwave_crosses_land(position, position)) break;
    }
    return Thing(oilwave_in_water(position), vec2(0.0), 0.0, 0.05, 0.0, 0.0, oilwave_seed(oilwave_index), vec4(0.0));
}

// Not a number, or a whole length beyond the border.
bool oilwave_is_lost(Thing it) {
    vec4 pose = vec4(it.position, it.angle, it.size);
    bool is_number = floatBitsToUint(oilwave_finite(pose)) == floatBitsToUint(pose);
    return !is_number || any(greaterThan((abs(it.position - 0.5) - 0.5) * extent, vec2(1.0)));
}

// A move that meets land slides along it. One too long to be a move is a jump, and only has to end in water.
vec2 oilwave_kept_off_land(vec2 from, vec2 to) {
    if (length((to - from) * extent) > OILWAVE_JUMP) return oilwave_in_water(to);
    if (!oilwave_crosses_land(from, to)) return to;
    if (!oilwave_crosses_land(from, vec2(to.x, from.y))) return vec2(to.x, from.y);
    return oilwave_crosses_land(from, vec2(from.x, to.y)) ? from : vec2(from.x, to.y);
}

// Defines `void move(inout Thing it)`, `vec4 paint(Thing it, vec2 place)`, and perhaps `void start(inout Thing it)`.
#include "thing"

void main() {
    ivec2 oilwave_texel = ivec2(gl_FragCoord.xy);
    oilwave_index = oilwave_texel.y * OILWAVE_THINGS_IN_A_ROW + oilwave_texel.x / 3;
    oilwave_dice = floatBitsToUint(oilwave_seed(oilwave_index)) ^ oilwave_hash(uint(oilwave_step));

    Thing it = oilwave_read(oilwave_things, oilwave_index);
    bool oilwave_starts = float(oilwave_index) >= oilwave_started;
    if (!oilwave_starts && oilwave_moves > 0.0) {
        // New land may have risen under it.
        vec2 oilwave_from = it.position = oilwave_in_water(it.position);
        move(it);
        oilwave_starts = oilwave_is_lost(it);
        if (!oilwave_starts) it.position = oilwave_kept_off_land(oilwave_from, it.position);
    }
    if (oilwave_starts) {
        it = oilwave_new();
        start(it);
        if (oilwave_is_lost(it)) it = oilwave_new();
        it.position = oilwave_in_water(it.position);
    }
    // Whole turns are dropped, so that weeks of spinning lose no precision.
    it.angle -= radians(360.0) * trunc(it.angle / radians(3600.0)) * 10.0;
    vec4 oilwave_parts[3] = vec4[](vec4(it.position, it.velocity), vec4(it.angle, it.size, clamp(it.depth, 0.0, 1.0), it.push), it.own);
    oilwave_part = oilwave_finite(oilwave_parts[oilwave_texel.x % 3]);
}
