#version 330 core
// One triangle that covers a texture.

uniform vec2 cells; // the size of the grid

out vec2 position;       // the texture's own coordinates
flat out vec2 cell_size; // one cell, in those

void main() {
    position = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(position * 2.0 - 1.0, 0.0, 1.0);
    cell_size = 1.0 / max(cells, 1.0);
}
