#version 330 core
// Covers parts of a texture that has a texel for each block of 4 by 4 cells.

#include "include/area.glsl"

uniform vec2 cells, target_size;

out vec2 position; // of the block's second cell along each axis
flat out vec2 cell_size;

void main() {
    cell_size = 1.0 / cells;
    position = (4.0 * place_corner() * target_size - 0.5) * cell_size;
}
