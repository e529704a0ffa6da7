#version 330 core
// A share of a texture of the field's size: the force of one step, or the field as it settles.

uniform sampler2D force;
uniform float share;

in vec2 position;

out vec2 result;

void main() {
    result = share * textureLod(force, position, 0.0).rg;
}
