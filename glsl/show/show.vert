#version 330 core
// Covers the target, or parts of it, and works out what is the same for all of its pixels.

#include "include/area.glsl"
#include "include/sun.glsl"

uniform vec2 extent; // the surface's width and height as lengths
uniform float sun_degrees; // clockwise from the top

out vec2 position;
flat out vec2 per_length;
flat out vec2 to_sun;

void main() {
    position = place_corner();
    position.y = 1.0 - position.y;
    per_length = 1.0 / extent;
    to_sun = sun_direction(sun_degrees);
}
