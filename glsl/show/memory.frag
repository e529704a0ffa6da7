#version 330 core
// A look's memory: its first three numbers as red, green and blue, and the fourth as white.
// Zero is grey.

#include "include/frame.glsl"
#include "include/scene.glsl"
#include "include/memory.glsl"

out vec4 frag_color;

void main() {
    vec4 memory = memory_at(position);
    vec3 sum = memory.rgb + memory.a;
    frag_color = to_target(vec4(0.5 + 0.5 * sum / (abs(sum) + 0.15), 1.0));
}
