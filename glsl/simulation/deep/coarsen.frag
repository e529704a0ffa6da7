#version 330 core
// The next coarser level, through a binomial filter of 8 by 8 cells. A narrower one lets waves that
// are too short for that level into it, and they show as a grid.

uniform sampler2D level;

out vec2 heights;

// From the middle outwards.
const vec4 OFFSETS = vec4(0.5, 1.5, 2.5, 3.5), WEIGHTS = vec4(35.0, 21.0, 7.0, 1.0) / 128.0;

vec2 size = vec2(textureSize(level, 0)), middle = 2.0 * gl_FragCoord.xy;

// Beyond its border a level is mirrored.
vec4 left = abs(middle.x - OFFSETS) / size.x, right = 1.0 - abs(1.0 - (middle.x + OFFSETS) / size.x);
vec4 above = abs(middle.y - OFFSETS) / size.y, below = 1.0 - abs(1.0 - (middle.y + OFFSETS) / size.y);

vec2 pair(int i, float y) {
    return textureLod(level, vec2(left[i], y), 0.0).rg + textureLod(level, vec2(right[i], y), 0.0).rg;
}

vec2 row(float y) {
    return mat4x2(pair(0, y), pair(1, y), pair(2, y), pair(3, y)) * WEIGHTS;
}

void main() {
    heights = mat4x2(row(above.x) + row(below.x), row(above.y) + row(below.y),
                     row(above.z) + row(below.z), row(above.w) + row(below.w)) * WEIGHTS;
}
