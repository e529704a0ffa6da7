// A probe wraps a pass to find out what it does. This goes before the pass, whose `main` becomes
// `probed_main`, and which reads made-up water through the functions below. A pass that still has
// a use for `field`, `surface` or `scene` is reading them by itself.
#define PROBE
#define main probed_main

uniform vec2 probe_size;   // of the target, in pixels
uniform vec2 probe_scale;  // the size in pixels of the made-up scene
// Both 1. The compiler drops them if the pass has no use for those values.
uniform float probe_curvature, probe_height;

float probe_level = 0.0;      // the greatest value in the made-up water
vec2 probe_reach = vec2(0.0); // the furthest that the pass has read from its own place

bool probe_has_read = false;

vec2 probe_position() {
    return vec2(gl_FragCoord.x, probe_size.y - gl_FragCoord.y) / probe_size;
}

// Four numbers from 0 to 1.
vec4 probe_random(ivec2 place, int salt) {
    uvec4 bits = uvec4(place.x * 7919 + place.y * 104729 + salt * 15485863) + uvec4(1u, 2u, 3u, 4u) * 0x9e3779b9u;
    bits = (bits ^ (bits >> 16)) * 0x45d9f3bu;
    bits = (bits ^ (bits >> 16)) * 0x45d9f3bu;
    return vec4(bits >> 8) / 16777216.0;
}

vec2 probe_state(ivec2 offset) {
    probe_reach = max(probe_reach, abs(vec2(offset)));
    return probe_level * (2.0 * probe_random(ivec2(gl_FragCoord.xy) + offset, 0).xy - 1.0);
}

vec4 probe_shape(vec2 place) {
    probe_has_read = true;
    probe_reach = max(probe_reach, abs(clamp(place, 0.0, 1.0) - probe_position()));
    // Half of the values are at the ends of their range.
    vec4 shape = probe_level * clamp(4.0 * probe_random(ivec2(place * 4096.0), 1) - 2.0, -1.0, 1.0);
    return vec4(shape.xy, shape.z * probe_curvature, shape.w * probe_height);
}

// Colours that change as fast as a picture's can, and are often pure black, white or primaries.
vec4 probe_scene(vec2 place) {
    vec2 moved = (place - vec2(probe_position().x, 1.0 - probe_position().y)) * probe_scale;
    vec4 phase = probe_random(ivec2(gl_FragCoord.xy), 2) + 0.25 * (moved.x + moved.y);
    return clamp(4.0 * abs(fract(phase) - 0.5) - 0.5, 0.0, 1.0);
}
