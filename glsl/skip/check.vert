#version 330 core
// Covers parts of a texture that has a texel for each tile.

#include "include/area.glsl"

uniform vec2 cells, target_size;

out vec2 position; // of the tile's first cell
flat out vec2 cell_size;

void main() {
    cell_size = 1.0 / cells;
    position = ((place_corner() * target_size - 0.5) * float(OILWAVE_TILE) + 0.5) * cell_size;
}
