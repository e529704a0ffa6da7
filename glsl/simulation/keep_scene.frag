#version 330 core
// A copy of the scene: for `remember`, whose steps can fall between frames, or to draw things into.

uniform sampler2D scene;

in vec2 position;

out vec4 color;

void main() {
    color = textureLod(scene, position, 0.0);
}
