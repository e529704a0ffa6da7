// What a look knows of its pixel and of the frame.

#include "pixel.glsl"

uniform float time;      // seconds; starts again every hour
uniform vec2 extent;     // the surface's width and height as lengths
flat in vec2 per_length; // 1 / extent: turns a length into a change of position
flat in vec2 to_sun;     // the direction of the sun, from a parameter named `sun`

vec2 position = oilwave_position(); // (0, 0) top left, (1, 1) bottom right

// `way` with x towards the sun, and y across it.
vec2 by_sun(vec2 way) {
    return vec2(dot(way, to_sun), dot(way, vec2(-to_sun.y, to_sun.x)));
}
