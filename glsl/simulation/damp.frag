#version 330 core
// Brings a cell to rest. Waves never reach exactly zero by themselves.

uniform sampler2D field;
uniform float share;        // under 1 while the water settles
uniform float least_height; // anything lower becomes zero

in vec2 position;

out vec2 next_state;

void main() {
    vec2 state = share * textureLod(field, position, 0.0).rg;
    next_state = all(lessThan(abs(state), vec2(least_height))) ? vec2(0.0) : state;
}
