#version 330 core
// A quad on the field around one thing that presses on the water.

#include "include/thing.glsl"

uniform float press_radius; // as a length
uniform float press_ahead;  // the kind's PRESS_AHEAD

out vec2 offset; // from the thing, in radii
flat out vec2 middle; // in the cells of the field
flat out float weight;

void main() {
    Thing it = oilwave_read(oilwave_things, gl_InstanceID);
    offset = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0;
    middle = (it.position + press_ahead * it.size * vec2(cos(it.angle), sin(it.angle)) * per_length) * cells + margin;
    weight = clamp(it.push, -100.0, 100.0);
    vec2 corner = (middle + offset * press_radius * per_length * cells) / (cells + 2.0 * margin);
    gl_Position = vec4(weight == 0.0 ? vec2(-2.0) : 2.0 * corner - 1.0, 0.0, 1.0);
}
