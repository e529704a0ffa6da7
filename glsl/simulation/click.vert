#version 330 core
// A quad around one drop or one segment of a stroke.

layout(location = 0) in vec4 segment; // from and to, as positions
layout(location = 1) in vec3 push;    // the weight at each end, and size as a multiple of the radius

uniform vec2 extent; // the surface's width and height as lengths
uniform float radius;

flat out vec2 start;  // as lengths from the top left
flat out vec2 along;  // the direction of travel
flat out float travel;
flat out float outer; // the radius of this drop
flat out vec2 weights;

void main() {
    start = segment.xy * extent;
    vec2 path = segment.zw * extent - start;
    travel = length(path);
    along = travel > 1e-9 ? path / travel : vec2(1.0, 0.0);
    outer = max(radius * push.z, 1e-6);
    weights = push.xy;

    float forward = gl_VertexID < 2 ? -outer : travel + outer;
    float sideways = gl_VertexID % 2 == 0 ? -outer : outer;
    vec2 corner = start + along * forward + vec2(-along.y, along.x) * sideways;
    gl_Position = vec4(corner / extent * 2.0 - 1.0, 0.0, 1.0);
}
