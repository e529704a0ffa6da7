#version 330 core
// The picture: the chosen look, for one pixel.

#include "include/frame.glsl"
#include "include/scene.glsl"
#include "include/shape.glsl"
#include "include/look.glsl"
#include "include/caustics.glsl"

out vec4 oilwave_color;

// Defines `vec4 look(vec2 position)`, which gives an sRGB-encoded colour. The helpers for the
// current, the touches and the memory come with it, if it calls them.
#include "look"

void main() {
    oilwave_color = to_target(look(oilwave_position()));
}
