#version 330 core
// One level's share of the weighing by k, added to that of the coarser levels.
//
// A Laplacian weighs each wave by k^2, and each level has only waves twice as long as the last one's.
// With the right share of each level, the sum weighs them by k. The way down the pyramid is the exact
// transpose of the way up, so the sum is symmetric and cannot feed a wave.

uniform sampler2D level, coarser; // the second is zero above the top
uniform float level_number;
uniform sampler2D shore, oilwave_shore_map;
uniform vec2 cells;
uniform float margin;

flat in float share;
flat in vec2 finer_size; // zero at the base

out vec2 weighed;

vec2 size = vec2(textureSize(level, 0));

// A coarse level would see through land, so it fades out near the shore, as if that were shallow.
float depth(int x, int y) {
#ifdef HAS_MASK
    float scale = exp2(level_number);
    vec2 on_field = min(clamp(gl_FragCoord.xy + vec2(x, y), vec2(0.5), size - 0.5) * scale, cells - 0.5);
    vec2 to_land = textureLod(oilwave_shore_map, (on_field + 0.25 - margin) / (cells - 2.0 * margin), 0.0).xy;
    float is_water = float(textureLod(shore, (on_field + 0.25) / cells, 0.0).r > 0.0);
    return is_water * (level_number == 0.0 ? 1.0 : smoothstep(1.0, 2.4, length(to_land) / scale));
#else
    return 1.0;
#endif
}

vec2 at(int x, int y) {
    return textureLod(level, (gl_FragCoord.xy + vec2(x, y)) * (1.0 / size), 0.0).rg;
}

vec2 above(int x, int y) {
    return depth(x, y) * (at(0, 0) - at(x, y));
}

// Along one axis, the four cells of the coarser level that count, from the nearest. They are mirrored at the border.
vec4 places(float middle, float side) {
    float way = fract(0.5 * middle) < 0.5 ? 1.0 : -1.0;
    vec4 cells = floor(0.5 * middle) + 0.5 + way * vec4(0.0, -1.0, 1.0, -2.0);
    return min(abs(cells), side - cells) / ceil(0.5 * side);
}

const vec4 WEIGHTS = vec4(35.0, 21.0, 7.0, 1.0) / 64.0;

vec2 row(vec4 x, float y) {
    return mat4x2(textureLod(coarser, vec2(x.x, y), 0.0).rg, textureLod(coarser, vec2(x.y, y), 0.0).rg,
                  textureLod(coarser, vec2(x.z, y), 0.0).rg, textureLod(coarser, vec2(x.w, y), 0.0).rg) * WEIGHTS;
}

void main() {
    vec2 sides = above(-1, 0) + above(1, 0) + above(0, -1) + above(0, 1);
    vec2 corners = above(-1, -1) + above(1, -1) + above(-1, 1) + above(1, 1);
    vec4 x = places(gl_FragCoord.x, size.x), y = places(gl_FragCoord.y, size.y);
    weighed = share * depth(0, 0) * (4.0 * sides + corners) / 6.0
            + mat4x2(row(x, y.x), row(x, y.y), row(x, y.z), row(x, y.w)) * WEIGHTS;

    // Over a level with an odd side, the last cell lies on the border and is its own mirror image.
    vec2 copies = 1.0 + vec2(equal(2.0 * gl_FragCoord.xy, finer_size));
    weighed *= copies.x * copies.y;
}
