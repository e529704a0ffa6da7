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

out vec2 weighed;

// A least-squares fit.
const float SHARES[6] = float[](0.86299, 0.39406, 0.16131, 0.08156, 0.04015, 0.02005);

ivec2 size = textureSize(level, 0);

// A coarse level would see through land, so it fades out near the shore, as if that were shallow.
float depth(ivec2 cell) {
#ifdef HAS_MASK
    float scale = exp2(level_number);
    vec2 on_field = min((vec2(cell) + 0.5) * scale, cells - 0.5);
    vec2 to_land = texelFetch(oilwave_shore_map, ivec2(clamp(on_field - margin, vec2(0.5), cells - 2.0 * margin - 0.5)), 0).xy;
    float is_water = float(texelFetch(shore, ivec2(on_field), 0).r > 0.0);
    return is_water * (level_number == 0.0 ? 1.0 : smoothstep(1.0, 2.4, length(to_land) / scale));
#else
    return 1.0;
#endif
}

vec2 above(int x, int y, vec2 own) {
    ivec2 cell = clamp(ivec2(gl_FragCoord.xy) + ivec2(x, y), ivec2(0), size - 1);
    return depth(cell) * (own - texelFetch(level, cell, 0).rg);
}

// Along one axis, the two filtered reads of the coarser level, and the weight of the second.
// The four cells count 1, 21, 35 and 7 parts in 64, or the other way round.
vec3 reads(float at, float side, float coarser_side) {
    float way = mod(at, 2.0) < 1.0 ? 1.0 : -1.0;
    vec2 places = floor(0.5 * at) + 0.5 + way * vec2(-23.0 / 22.0, 1.0 / 6.0);
    return vec3(min(abs(places), side - places) / coarser_side, 42.0 / 64.0);
}

void main() {
    vec2 own = texelFetch(level, ivec2(gl_FragCoord.xy), 0).rg;
    vec2 sides = above(-1, 0, own) + above(1, 0, own) + above(0, -1, own) + above(0, 1, own);
    vec2 corners = above(-1, -1, own) + above(1, -1, own) + above(-1, 1, own) + above(1, 1, own);
    weighed = SHARES[int(level_number)] * depth(ivec2(gl_FragCoord.xy)) * (4.0 * sides + corners) / 6.0;

    vec2 coarser_size = ceil(0.5 * vec2(size));
    vec3 x = reads(gl_FragCoord.x, float(size.x), coarser_size.x), y = reads(gl_FragCoord.y, float(size.y), coarser_size.y);
    weighed += mix(mix(textureLod(coarser, vec2(x[0], y[0]), 0.0), textureLod(coarser, vec2(x[1], y[0]), 0.0), x.z),
                   mix(textureLod(coarser, vec2(x[0], y[1]), 0.0), textureLod(coarser, vec2(x[1], y[1]), 0.0), x.z), y.z).rg;

    // Over a level with an odd side, the last cell lies on the border and is its own mirror image.
    vec2 finer_size = ceil(cells / exp2(level_number - 1.0));
    vec2 copies = 1.0 + vec2(equal(2.0 * gl_FragCoord.xy, finer_size)) * min(level_number, 1.0);
    weighed *= copies.x * copies.y;
}
