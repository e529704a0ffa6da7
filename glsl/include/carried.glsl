// The memory, moved by the current.

#include "flow.glsl"
#include "memory.glsl"

vec4 oilwave_texel(vec2 first, float x, float y) {
    ivec2 last = textureSize(oilwave_memory, 0) - 1;
    return texelFetch(oilwave_memory, clamp(ivec2(first + vec2(x, y)), ivec2(0), last), 0);
}

// What the current brings to `position` in one step. This is memory_at(position - flow_at(position))
// without its blur, which would add up over hundreds of steps.
vec4 carried_memory(vec2 position) {
    // Counted from this texel, so that still water changes nothing at all.
    vec2 size = vec2(textureSize(oilwave_memory, 0)), own = vec2(position.x, 1.0 - position.y) * size - 0.5;
    own = mix(own, round(own), lessThan(abs(own - round(own)), vec2(0.01)));
    vec2 from = own - flow_at(position) * vec2(size.x, -size.y), first = floor(from), t = from - first;

    vec4 a = oilwave_texel(first, 0.0, 0.0), b = oilwave_texel(first, 1.0, 0.0);
    vec4 c = oilwave_texel(first, 0.0, 1.0), d = oilwave_texel(first, 1.0, 1.0);
    vec4 linear = mix(mix(a, b, t.x), mix(c, d, t.x), t.y);

    // Cubic interpolation: the straight line, less the curvature along each axis.
    vec4 left = mix(oilwave_texel(first, -1.0, 0.0), oilwave_texel(first, -1.0, 1.0), t.y);
    vec4 right = mix(oilwave_texel(first, 2.0, 0.0), oilwave_texel(first, 2.0, 1.0), t.y);
    vec4 below = mix(oilwave_texel(first, 0.0, -1.0), oilwave_texel(first, 1.0, -1.0), t.x);
    vec4 above = mix(oilwave_texel(first, 0.0, 2.0), oilwave_texel(first, 1.0, 2.0), t.x);
    vec4 ac = mix(a, c, t.y), bd = mix(b, d, t.y), ab = mix(a, b, t.x), cd = mix(c, d, t.x);
    vec4 curve_x = mix(left - 2.0 * ac + bd, ac - 2.0 * bd + right, (1.0 + t.x) / 3.0);
    vec4 curve_y = mix(below - 2.0 * ab + cd, ab - 2.0 * cd + above, (1.0 + t.y) / 3.0);
    vec2 share = 0.5 * t * (1.0 - t);

    // A cubic overshoots at an edge, which must not add up either.
    return clamp(linear - share.x * curve_x - share.y * curve_y, min(min(a, b), min(c, d)), max(max(a, b), max(c, d)));
}
