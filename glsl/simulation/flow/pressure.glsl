// Multigrid, for the pressure that takes the divergence out of the current. Each level relaxes once
// on the way up the pyramid, hands what is left to the next coarser one, and relaxes again on the way down.

uniform sampler2D level; // red: the divergence; green: 1 for a cell with no land in it
uniform float level_number;

// The weights of the two Jacobi steps. Together they take out most of the waves that are too short
// for the next level.
const float FIRST_STEP = 0.33, SECOND_STEP = 0.14;

// Cells are counted from `origin`. Beyond the border, the nearest one stands in.
vec2 position_of(ivec2 cell) {
    return (origin + vec2(cell)) * (1.0 / vec2(textureSize(level, 0)));
}

vec2 level_at(ivec2 cell) {
    return textureLod(level, position_of(cell), 0.0).rg;
}

// The Laplacian of a pressure, given for a cell and its four neighbours, and zero on land.
// At the base, nothing flows to land. Higher up, where a cell can hold both sides of a wall, the
// pressure is held at zero there instead, so that it cannot reach across.
float laplacian(ivec2 cell, float own, vec4 around) {
#ifdef HAS_MASK
    vec4 water = vec4(level_at(cell - ivec2(1, 0)).g, level_at(cell + ivec2(1, 0)).g,
                      level_at(cell - ivec2(0, 1)).g, level_at(cell + ivec2(0, 1)).g);
    return dot(around * water - own * max(water, min(level_number, 1.0)), vec4(1.0));
#else
    return dot(around - own, vec4(1.0));
#endif
}
