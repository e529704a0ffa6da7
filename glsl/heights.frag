#version 330 core
// The height field: grey at rest, light on crests, dark in troughs.

#include "include/scene.glsl"

uniform sampler2D surface;

out vec4 frag_color;

void main() {
    float height = texture(surface, pixel_position()).w;
    frag_color = to_target(vec4(vec3(0.5 + 0.5 * height / (abs(height) + 0.25)), 1.0));
}
