#version 330 core
// The surface on a finer lattice, for screens on which a cell is large enough to show its facets.

uniform sampler2D surface, shore;
uniform vec2 cells;

in vec2 position;

out vec4 packed_shape;

// Catmull-Rom: it passes through the cells, and has no creases between them.
vec4 weights(float t) {
    return vec4(((-0.5 * t + 1.0) * t - 0.5) * t, (1.5 * t - 2.5) * t * t + 1.0,
                ((-1.5 * t + 2.0) * t + 0.5) * t, (0.5 * t - 0.5) * t * t);
}

void main() {
    vec2 cell = position * cells - 0.5;
    ivec2 corner = ivec2(floor(cell)) - 1, last = ivec2(cells) - 1;
    vec4 across = weights(fract(cell.x)), down = weights(fract(cell.y));
    vec4 sum = vec4(0.0), nearest_four = vec4(0.0);
    float water = 0.0;
    for (int y = 0; y < 4; y++) {
        for (int x = 0; x < 4; x++) {
            ivec2 at = clamp(corner + ivec2(x, y), ivec2(0), last);
            vec4 shape = texelFetch(surface, at, 0);
            sum += shape * (across[x] * down[y]);
#ifdef HAS_MASK
            if ((x == 1 || x == 2) && (y == 1 || y == 2)) {
                nearest_four += 0.25 * shape;
                water += texelFetch(shore, at, 0).r;
            }
#endif
        }
    }
#ifdef HAS_MASK
    // Among land cells, which are flat, the curve must not ring.
    if (water == 0.0) sum = nearest_four;
#endif
    packed_shape = sum;
}
