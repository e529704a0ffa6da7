#version 330 core
// The surface through a B-spline, for looks with SMOOTH_WAVES. It has no creases, and it weakens
// the waves that are too short for the grid, which would show as beads and squares.

#include "include/shape.glsl"

uniform sampler2D land_map;
uniform vec2 cells, target_size;

flat in vec2 cell_size;

out vec4 packed_shape;

vec2 position = gl_FragCoord.xy / target_size;

// Less the level of flat water, so that its sum is exactly 0.
vec4 cell(float x, float y) {
    return textureLod(surface, position + vec2(x, y) * cell_size, 0.0) - SHAPE_ZERO;
}

mat3x4 row(float y) {
    return mat3x4(cell(-1.0, y), cell(0.0, y), cell(1.0, y));
}

void main() {
    // The weights of a quadratic spline along each axis, widened to about those of a cubic one.
    vec2 t = fract(position * cells) - 0.5, wider = 0.042 - 0.672 * t * t * t * t;
    vec2 before = 0.5 * (0.5 - t) * (0.5 - t) + wider, after = before + t, own = 1.0 - before - after;
    vec3 across = vec3(before.x, own.x, after.x), down = vec3(before.y, own.y, after.y);
    vec4 shape = mat3x4(row(-1.0) * across, row(0.0) * across, row(1.0) * across) * down;
#ifdef HAS_MASK
    // Nothing may spread onto land.
    shape *= min(4.0 * texelFetch(land_map, ivec2(position * cells), 0).z, 1.0);
#endif
    packed_shape = shape + SHAPE_ZERO;
}
