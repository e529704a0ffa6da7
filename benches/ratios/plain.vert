#version 330 core
uniform vec4 quad; // a drop's centre and its radius along each axis
out vec2 uv;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
#ifdef CLICK
    uv = corner - 1.0;
    gl_Position = vec4((quad.xy + uv * quad.zw) * 2.0 - 1.0, 0.0, 1.0);
#else
    uv = corner;
    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
#endif
}
