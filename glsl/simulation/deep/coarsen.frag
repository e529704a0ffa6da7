#version 330 core
// The next coarser level, through a binomial filter of 8 by 8 cells. A narrower one lets waves that
// are too short for that level into it, and they show as a grid.

uniform sampler2D level;

out vec2 heights;

// Each filtered read blends two cells along an axis: 1 and 7 parts in 128, or 21 and 35.
const vec4 OFFSETS = vec4(-2.625, -0.875, 0.875, 2.625), WEIGHTS = vec4(1.0, 7.0, 7.0, 1.0) / 16.0;

// Beyond its border a level is mirrored.
vec4 places(float middle, float size) {
    vec4 at = (middle + OFFSETS) / size;
    return min(abs(at), 2.0 - at);
}

void main() {
    vec2 size = vec2(textureSize(level, 0));
    vec4 x = places(2.0 * gl_FragCoord.x, size.x), y = places(2.0 * gl_FragCoord.y, size.y);
    heights = vec2(0.0);
    for (int i = 0; i < 16; i++) {
        heights += WEIGHTS[i & 3] * WEIGHTS[i >> 2] * textureLod(level, vec2(x[i & 3], y[i >> 2]), 0.0).rg;
    }
}
