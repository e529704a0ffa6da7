#version 330 core
// The surface on a finer lattice, for screens on which a cell is large enough to show its facets.

uniform sampler2D surface, land_map;
uniform vec2 cells, target_size;

flat in vec2 cell_size;

out vec4 packed_shape;

// Catmull-Rom: it passes through the cells, and has no creases between them.
vec4 weights(float t) {
    return vec4(((-0.5 * t + 1.0) * t - 0.5) * t, (1.5 * t - 2.5) * t * t + 1.0,
                ((-1.5 * t + 2.0) * t + 0.5) * t, (0.5 * t - 0.5) * t * t);
}

vec4 at(float x, float y) {
    return textureLod(surface, vec2(x, y) * cell_size, 0.0);
}

void main() {
    vec2 cell = gl_FragCoord.xy / target_size * cells - 0.5, first = floor(cell) + 0.5;
    vec4 across = weights(fract(cell.x)), down = weights(fract(cell.y));
    // Filtering blends the two middle cells of each row and column in one read. The outer
    // cells correct that along each axis by itself, which saves reading the four corners.
    vec2 middle = vec2(across.y + across.z, down.y + down.z);
    vec2 between = first + vec2(across.z, down.z) / middle;
    vec4 centre = at(between.x, between.y);
    packed_shape = centre
        + across.x * (at(first.x - 1.0, between.y) - centre) + across.w * (at(first.x + 2.0, between.y) - centre)
        + down.x * (at(between.x, first.y - 1.0) - centre) + down.w * (at(between.x, first.y + 2.0) - centre);
    // The curve overshoots, and a normal cannot lean past 1.
    packed_shape = clamp(packed_shape, 0.0, 1.0);

#ifdef HAS_MASK
    // Among land cells, which are flat, the curve must not ring.
    float water = 0.0;
    for (int i = 0; i < 4; i++) water += textureLod(land_map, (first + vec2(i & 1, i >> 1)) * cell_size, 0.0).z;
    if (water == 0.0) packed_shape = centre;
#endif
}
