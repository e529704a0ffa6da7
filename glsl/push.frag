#version 330 core
// What the force adds to the height of a cell in one step.

uniform sampler2D force;
uniform float strength;

in vec2 position;

out vec2 added;

void main() {
    added = strength * textureLod(force, position, 0.0).rg;
}
