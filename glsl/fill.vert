#version 330 core
// One triangle that covers a texture.

out vec2 position; // the texture's own coordinates

void main() {
    position = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(position * 2.0 - 1.0, 0.0, 1.0);
}
