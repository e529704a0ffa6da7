#version 330 core
// Where motion pushes on the water.

#include "motion.glsl"

uniform vec2 extent; // the surface's width and height as lengths

in vec2 position;

out vec2 push;

// An even push would leave a smooth trough. Under a grain that stays put, each step makes rings.
const float EVEN = 0.5, GRAIN = 0.5;
// In radians for each length. No two line up, so the grain has no rows.
const vec4 GRAIN_X = vec4(131.0, 71.0, -23.0, -97.0), GRAIN_Y = vec4(19.0, 83.0, 149.0, 79.0);

void main() {
    vec2 place = position * extent;
    float grain = dot(sin(GRAIN_X * place.x + GRAIN_Y * place.y), vec4(1.0));
    push = vec2(motion_at(in_camera(position)) * (EVEN + GRAIN * grain), 0.0);
}
