#version 330 core
// The surface through a cubic B-spline, for looks with SMOOTH_WAVES. It has no creases, and it
// weakens the waves that are too short for the grid, which would show as beads and squares.

#include "include/shape.glsl"

uniform sampler2D coast;
uniform vec2 cells;

in vec2 position;
flat in vec2 cell_size;

out vec4 packed_shape;

void main() {
    vec2 cell = position * cells - 0.5, t = fract(cell), u = 1.0 - t;
    // The weights of four cells along each axis. Filtering blends each pair in one read.
    vec2 first = u * u * u / 6.0, second = 2.0 / 3.0 - t * t * (1.0 - 0.5 * t), fourth = t * t * t / 6.0;
    vec2 before = first + second, after = 1.0 - before;
    vec2 low = (cell - t - 0.5 + second / before) * cell_size, high = (cell - t + 1.5 + fourth / after) * cell_size;
    packed_shape = mix(
        mix(textureLod(surface, low, 0.0), textureLod(surface, vec2(high.x, low.y), 0.0), after.x),
        mix(textureLod(surface, vec2(low.x, high.y), 0.0), textureLod(surface, high, 0.0), after.x),
        after.y);
#ifdef HAS_MASK
    // Nothing may spread onto land.
    packed_shape = mix(vec4(SHAPE_ZERO), packed_shape, min(4.0 * texelFetch(coast, ivec2(position * cells), 0).z, 1.0));
#endif
}
