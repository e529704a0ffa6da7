// What looks share, beyond the scene and the shape.

#include "pixel.glsl"
#include "scene.glsl"
#include "water.glsl"
#include "waves.glsl"

uniform vec2 target_size; // in pixels

// `color` in the water, and the scene as it is on land.
vec4 on_water(vec2 position, vec4 color) {
#ifdef HAS_MASK
    return mix(scene_at(position), color, water_at(position));
#else
    return color;
#endif
}

// Where waves squeeze the picture, several of its pixels fall into one of the target's. For a
// position that waves have moved, this gives the line that they lie on, as a change of position.
// `wider` is a line to take in as well. At low detail there is none, so that one read does for three.
vec2 squeeze_of(vec2 position, vec2 wider) {
#ifdef OILWAVE_LOW_DETAIL
    return vec2(0.0);
#else
    vec2 dx = dFdx(position) * target_size, dy = dFdy(position) * target_size, more = wider * target_size;
    // The long axis of the ellipse that these span. Rounding alone must give none.
    vec2 squares = dx * dx + dy * dy + more * more;
    float a = 0.5 * (squares.x - squares.y), b = dx.x * dx.y + dy.x * dy.y + more.x * more.y;
    vec2 axis = sqrt(max(sqrt(a * a + b * b) + vec2(a, -a) - 0.08, 0.0));
    return vec2(axis.x, b < 0.0 ? -axis.y : axis.y) * (1.0 / target_size);
#endif
}

// The scene at `position`, and `apart` before and after it.
mat3x4 scene_along(vec2 position, vec2 apart) {
#ifdef HAS_MASK
    // One read of the land serves all three, if they draw closer together near the shore.
    vec2 pixels = apart * target_size;
    apart *= sqrt(min((leave_land(position) + 0.25) / (dot(pixels, pixels) + 1e-6), 1.0));
    return mat3x4(unmasked_scene(position), unmasked_scene(position - apart), unmasked_scene(position + apart));
#else
    return mat3x4(scene_at(position), scene_at(position - apart), scene_at(position + apart));
#endif
}

// Like scene_at, for a position that waves have moved. It keeps thin lines whole.
vec4 refracted_scene(vec2 position) {
    float is_moved = float(position - oilwave_position() != vec2(0.0));
    mat3x4 colors = scene_along(position, 0.25 * is_moved * squeeze_of(position, vec2(0.0)));
    // In this form, a compiler can see that flat water changes nothing.
    return colors[1] + 0.5 * (colors[2] - colors[1]);
}

// The image of a lamp: 1 where `miss` is 0, and 0 where it is 1 or longer. An image that is thinner
// than a pixel or two is widened and dimmed, so that it neither breaks into beads nor shimmers.
float glint_of(vec2 miss) {
    vec2 dx = dFdx(miss), dy = dFdy(miss);
    float steep = dot(dx, dx) + dot(dy, dy), thin = 1.0 / (1.0 + 3.0 * steep);
    vec2 along = vec2(dot(miss, dx), dot(miss, dy));
    float spot = max(1.0 - dot(miss, miss) + 3.0 * thin * dot(along, along), 0.0);
    return spot * spot * sqrt(thin);
}

// Adds `light` to `color` so that the sum nears `white` and never reaches it.
vec3 lit(vec3 color, vec3 light, float white) {
    vec3 room = 0.94 * max(white - color, 0.0), more = max(light, 0.0), sum = room + more;
    vec3 kept_share = room * sum / (room * sum + more * more + 1e-12);
    return color + min(light, 0.0) + kept_share * more;
}
