#version 330 core
// Covers one of the caustics' textures, and works out what is the same for all of its texels.

#include "include/area.glsl"
#include "include/sun.glsl"

uniform float sun_degrees;
uniform vec2 target_size;

out vec2 position;
flat out vec2 texel, to_sun;

void main() {
    position = place_corner();
    texel = 1.0 / target_size;
    to_sun = sun_direction(sun_degrees);
}
