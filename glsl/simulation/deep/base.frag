#version 330 core
// The base of the pyramid for deep water: the heights, and those times k^2.

#include "include/field.glsl"

out vec2 heights;

void main() {
    vec2 sides = neighbour(-1, 0) + neighbour(1, 0) + neighbour(0, -1) + neighbour(0, 1);
    vec2 corners = neighbour(-1, -1) + neighbour(1, -1) + neighbour(-1, 1) + neighbour(1, 1);
    float own = state(ivec2(0)).x;
    heights = vec2(own, (20.0 * own - 4.0 * sides.x - corners.x) / 6.0) * float(is_water(ivec2(0)));
}
