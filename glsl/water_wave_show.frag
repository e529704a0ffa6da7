#version 330 core
// The picture: the chosen look, for one pixel.

#include "include/scene.glsl"
#include "include/shape.glsl"
#include "include/look.glsl"
#include "include/caustics.glsl"

uniform float time;      // seconds; starts again every hour
uniform vec2 extent;     // the surface's width and height as lengths
flat in vec2 per_length; // 1 / extent: turns a length into a change of position
flat in vec2 to_sun;     // the direction of the sun, from a parameter named `sun`
in vec2 position;        // (0, 0) top left, (1, 1) bottom right

// `way` with x towards the sun, and y across it.
vec2 by_sun(vec2 way) {
    return vec2(dot(way, to_sun), dot(way, vec2(-to_sun.y, to_sun.x)));
}

// Defines `vec4 look(vec2 position)`, which gives an sRGB-encoded colour.
#include "look"

out vec4 oilwave_color;

void main() {
    oilwave_color = to_target(look(position));
}
