#version 330 core
// For one part of the memory: the most that any number in it changed in the last step.

#include "include/memory.glsl"

uniform sampler2D former_memory;
uniform vec2 target_size;

out vec2 report;

void main() {
    ivec2 size = textureSize(oilwave_memory, 0), part = ivec2(ceil(vec2(size) / target_size));
    ivec2 start = ivec2(gl_FragCoord.xy) * part, end = min(start + part, size);
    vec4 most = vec4(0.0);
    for (int y = start.y; y < end.y; y++) {
        for (int x = start.x; x < end.x; x++) {
            most = max(most, abs(texelFetch(oilwave_memory, ivec2(x, y), 0) - texelFetch(former_memory, ivec2(x, y), 0)));
        }
    }
    report = vec2(max(max(most.x, most.y), max(most.z, most.w)), 0.0);
}
