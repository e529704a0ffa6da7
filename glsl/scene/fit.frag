#version 330 core
// A video frame, laid on the surface.

uniform sampler2D scene;
uniform vec4 placement; // x, y, width and height, as fractions of the surface; a negative width mirrors it
uniform vec4 background;

in vec2 position;

out vec4 frag_color;

void main() {
    vec2 at = (position - placement.xy) / placement.zw;
    vec4 color = texture(scene, at);
    frag_color = at == clamp(at, 0.0, 1.0) ? color : background;
}
