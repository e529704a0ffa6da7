#version 330 core
// The surface through a B-spline, for looks with SMOOTH_WAVES. It has no creases, and it weakens
// the waves that are too short for the grid, which would show as beads and squares.

#include "include/shape.glsl"

uniform sampler2D coast;
uniform vec2 cells;

in vec2 position;
flat in vec2 cell_size;

out vec4 packed_shape;

vec4 cell(float x, float y) {
    return textureLod(surface, position + vec2(x, y) * cell_size, 0.0);
}

void main() {
    // The weights of a quadratic spline along each axis, widened to about those of a cubic one.
    vec2 t = fract(position * cells) - 0.5, wider = 0.042 - 0.672 * t * t * t * t;
    vec2 before = 0.5 * (0.5 - t) * (0.5 - t) + wider, after = before + t;
    vec3 across = vec3(before.x, 1.0 - before.x - after.x, after.x);
    packed_shape = mat3x4(
        mat3x4(cell(-1.0, -1.0), cell(0.0, -1.0), cell(1.0, -1.0)) * across,
        mat3x4(cell(-1.0, 0.0), cell(0.0, 0.0), cell(1.0, 0.0)) * across,
        mat3x4(cell(-1.0, 1.0), cell(0.0, 1.0), cell(1.0, 1.0)) * across) * vec3(before.y, 1.0 - before.y - after.y, after.y);
#ifdef HAS_MASK
    // Nothing may spread onto land.
    packed_shape = mix(vec4(SHAPE_ZERO), packed_shape, min(4.0 * texelFetch(coast, ivec2(position * cells), 0).z, 1.0));
#endif
}
