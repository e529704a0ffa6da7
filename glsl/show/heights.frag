#version 330 core
// The height field: grey at rest, light on crests, dark in troughs.

#include "include/scene.glsl"
#include "include/shape.glsl"

in vec2 position;

out vec4 frag_color;

void main() {
    float height = height_at(position);
    frag_color = to_target(vec4(vec3(0.5 + 0.5 * height / (abs(height) + 0.25)), 1.0));
}
