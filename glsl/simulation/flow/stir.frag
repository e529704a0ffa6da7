#version 330 core
// What a force, such as the motion that a camera sees, does to the current in one step.
// A force has no direction, but it is moving away from where it has just been.

#include "cell.glsl"

uniform sampler2D force;
uniform vec2 cells; // those of the waves
uniform float margin;

out vec4 next_state;

// This much force counts in full. It is about that of a held pointer.
const float FULL_FORCE = 0.06;
// The speed in cells that the edge of a moving shape adds in a step.
const float STIRRING = 0.9;

void main() {
    vec2 at = (gl_FragCoord.xy / oilwave_flow_cells * cells + margin) / (cells + 2.0 * margin);
    float push = min(abs(textureLod(force, at, 0.0).r) / FULL_FORCE, 1.0);
    vec2 ahead = vec2(state(-2, 0).w - state(1, 0).w, state(0, -2).w - state(0, 1).w) / 3.0;
    next_state = state(0, 0);
    next_state.xy += STIRRING * push * ahead / oilwave_flow_cells;
    next_state.w = mix(next_state.w, 1.0, 0.3 * push);
}
