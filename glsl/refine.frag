#version 330 core
// The surface on a finer lattice, for screens on which a cell is large enough to show its facets.

#include "include/cubic.glsl"
#include "include/position.glsl"

uniform sampler2D surface, shore;

out vec4 shape;

void main() {
    shape = cubic(surface, pixel_position());
#ifdef HAS_MASK
    if (texture(shore, pixel_position()).r == 0.0) shape = vec4(0.0);
#endif
}
