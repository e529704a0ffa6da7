// The shape of the water, made once for each cell and interpolated between cells.

uniform sampler2D surface;

// Values from -1 to 1 are stored from 0 to 1. Flat water comes back as exactly 0.
const float SHAPE_SCALE = 0.5, SHAPE_ZERO = 0.5;

// `slope` is the rise over two cells, to the right and downwards.
vec4 pack_shape(vec2 slope, float curvature, float height) {
    vec2 rest = vec2(curvature, height);
    vec4 shape = vec4(slope * inversesqrt(1.0 + dot(slope, slope)), rest / (1.0 + abs(rest)));
    return shape * SHAPE_SCALE + SHAPE_ZERO;
}

vec4 shape_at(vec2 position) {
    return (textureLod(surface, position, 0.0) - SHAPE_ZERO) / SHAPE_SCALE;
}

// x and y of normalize(right - left, below - above, 1).
vec2 normal_at(vec2 position) {
    return shape_at(position).xy;
}

// The four neighbours less four times the height, as c / (1 + |c|). Negative on a crest.
float curvature_at(vec2 position) {
    return shape_at(position).z;
}

float height_at(vec2 position) {
    float squeezed = shape_at(position).w;
    return squeezed / max(1.0 - abs(squeezed), 1e-6);
}
