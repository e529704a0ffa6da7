#version 330 core
// Covers a texture, or parts of it.

#include "include/area.glsl"

uniform vec2 cells; // the size of the grid

out vec2 position;       // the texture's own coordinates
flat out vec2 cell_size; // one cell, in those

void main() {
    position = place_corner();
    cell_size = 1.0 / max(cells, 1.0);
}
