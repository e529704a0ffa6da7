#version 330 core
// What one drop, or one segment of a stroke, adds to the height of a cell.

// For algorithms that do not declare their own.
#pragma parameter radius "Drop radius" 0.02 0.002 0.2 0.001
#pragma parameter core "Flat core" 0.0 0.0 0.95 0.01
#pragma parameter strength "Drop strength" 1.0 -10.0 10.0 0.05
uniform float radius, core, strength;

#include "simulation/land.glsl"

uniform vec2 cells, extent;

flat in vec2 start, along, weights;
flat in float travel, outer;

out vec2 added;

const int SAMPLES = 8;

float drop(float distance) {
    return 1.0 - smoothstep(min(core, 0.999), 1.0, distance / outer);
}

void main() {
    vec2 offset = gl_FragCoord.xy / cells * extent - start;
    float ahead = dot(offset, along);
    float aside = dot(offset, vec2(-along.y, along.x));

    // The mean of the drops along the segment. Means add up, so segments join without beads.
    float half_chord = sqrt(max(outer * outer - aside * aside, 0.0));
    float first = clamp(ahead - half_chord, 0.0, travel);
    float last = clamp(ahead + half_chord, 0.0, travel);
    bool is_stroke = travel > 1e-6;
    float sum = 0.0;
    for (int i = 0; i < SAMPLES; i++) {
        float at = mix(first, last, (float(i) + 0.5) / float(SAMPLES));
        float weight = mix(weights.x, weights.y, is_stroke ? at / travel : 0.5);
        sum += weight * drop(length(vec2(ahead - at, aside)));
    }
    float share = is_stroke ? (last - first) / travel : 1.0;
    added = vec2(strength * share * sum / float(SAMPLES), 0.0);

#ifdef HAS_MASK
    vec2 nearest = start + along * clamp(ahead, 0.0, travel);
    if (crosses_land(gl_FragCoord.xy, nearest / extent * cells)) added = vec2(0.0);
#endif
}
