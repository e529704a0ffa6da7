#version 330 core
// The host's force texture, on the cells of the field.

#include "include/field.glsl"

uniform sampler2D force;
uniform float force_weight, force_is_top_first, margin;

out vec2 push;

// Less than this would only keep the water awake.
const float LEAST = 1e-6, MOST = 1000.0;

void main() {
    vec2 at = (gl_FragCoord.xy - margin) / (cells - 2.0 * margin);
    float value = force_weight * textureLod(force, vec2(at.x, mix(1.0 - at.y, at.y, force_is_top_first)), 0.0).r;
    // Compared as bits, a NaN counts as infinite on every driver.
    bool is_finite = (floatBitsToUint(value) & 0x7fffffffu) < 0x7f800000u;
    bool counts = is_finite && abs(value) > LEAST && at == clamp(at, 0.0, 1.0) && is_water(ivec2(0));
    push = vec2(counts ? clamp(value, -MOST, MOST) : 0.0, 0.0);
}
