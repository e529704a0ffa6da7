#version 330 core
// One triangle that covers the target, and what is the same for all of its pixels.

uniform vec2 extent; // the surface's width and height as lengths
uniform float sun;   // degrees clockwise from the top

out vec2 position;
flat out vec2 per_length;
flat out vec2 to_sun;

void main() {
    position = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(position.x * 2.0 - 1.0, 1.0 - position.y * 2.0, 0.0, 1.0);
    per_length = 1.0 / extent;
    to_sun = vec2(sin(radians(sun)), -cos(radians(sun)));
}
