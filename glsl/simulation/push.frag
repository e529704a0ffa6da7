#version 330 core
// What the force adds to the height of a cell in one step.

uniform sampler2D force;
uniform float share;

in vec2 position;

out vec2 added;

void main() {
    added = share * textureLod(force, position, 0.0).rg;
}
