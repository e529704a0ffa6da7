#version 330 core
// A video frame, laid on the surface.

#include "../include/position.glsl"

uniform sampler2D scene;
uniform vec4 placement; // x, y, width and height, as fractions of the surface
uniform vec3 background;

out vec4 frag_color;

void main() {
    vec2 at = (pixel_position() - placement.xy) / placement.zw;
    vec3 color = texture(scene, at).rgb;
    frag_color = vec4(at == clamp(at, 0.0, 1.0) ? color : background, 1.0);
}
