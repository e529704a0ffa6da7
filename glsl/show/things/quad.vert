#version 330 core
// The square of one thing, or of its shadow, at the moment shown.

// For a kind that does not declare its own.
#pragma parameter count "Count" 20 0 1000 1

#include "include/thing.glsl"

uniform sampler2D oilwave_former_things, wind_slopes;
uniform float light_margin, water_depth;
uniform float oilwave_floating;     // 1 draws those that float, and 0 the others
uniform float oilwave_shadow;       // 1 draws their shadows
uniform float oilwave_is_top_first; // the order of the target's rows
uniform float oilwave_breadth;      // the kind's BREADTH

out vec2 oilwave_place, oilwave_at;
flat out vec4 oilwave_motion, oilwave_pose, oilwave_own;
flat out int oilwave_instance;
flat out vec3 oilwave_lean_and_blur;

// For a thing at the surface of water of depth 1, as lengths: how far its shadow lies from it, and how soft that is.
const float SHADOW_DISTANCE = 0.046, SHADOW_BLUR = 0.008;
// A thing that floats on a wave looks nearer, sways along it and tilts.
const float BOBBING = 0.05, SWAYING = 0.012, TILTING = 1.6;

Thing shown(int index) {
    Thing it = oilwave_read(oilwave_things, index), before = oilwave_read(oilwave_former_things, index);
    if (before.size == 0.0 || length((it.position - before.position) * extent) > OILWAVE_JUMP) return it;
    float turn = it.angle - before.angle;
    turn -= radians(360.0) * round(turn / radians(360.0));
    it.angle -= (1.0 - blend) * turn;
    it.position = mix(before.position, it.position, blend);
    it.size = mix(before.size, it.size, blend);
    it.own = mix(before.own, it.own, blend);
    return it;
}

void main() {
    Thing it = shown(gl_InstanceID);
    vec2 corner = (vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5) * vec2(1.0, oilwave_breadth);
    vec2 offset = mat2(cos(it.angle), sin(it.angle), -sin(it.angle), cos(it.angle)) * corner * it.size;

    // It feels no wave that is much shorter than itself.
    vec2 slope = oilwave_slope(it.position, max(0.25 * it.size * per_length, 1.0 / cells));
    slope += textureLod(wind_slopes, (it.position * cells + light_margin) / (cells + 2.0 * light_margin), 0.0).xy;
    vec2 normal = oilwave_floating * slope * inversesqrt(1.0 + dot(slope, slope));
    float height = oilwave_floating * height_at(it.position);
    offset -= min(TILTING, 0.5 / (dot(normal, normal) + 1e-6)) * normal * dot(normal, offset);
    offset = offset * (1.0 + BOBBING * height / (1.0 + abs(height))) - SWAYING * normal;

    float above_bed = oilwave_shadow * water_depth * (1.0 - 0.8 * it.depth);
    oilwave_at = it.position + (offset - SHADOW_DISTANCE * above_bed * to_sun) * per_length;
    oilwave_lean_and_blur = vec3(-dot(normal, to_sun), dot(normal, to_sun.yx * vec2(1, -1)), SHADOW_BLUR * above_bed / max(it.size, 1e-4));
    oilwave_place = corner + 0.5;
    oilwave_motion = vec4(it.position, it.velocity);
    oilwave_pose = vec4(it.angle, it.size, it.depth, it.push);
    oilwave_own = it.own;
    oilwave_instance = gl_InstanceID;

    vec2 on_target = vec2(oilwave_at.x, mix(1.0 - oilwave_at.y, oilwave_at.y, oilwave_is_top_first));
    bool is_drawn = float(it.depth == 0.0) == oilwave_floating && it.size > 0.0;
    gl_Position = vec4(is_drawn ? 2.0 * on_target - 1.0 : vec2(-2.0), 0.0, 1.0);
}
