// Reading the scene and writing the target. In between, colours are sRGB-encoded.

uniform sampler2D scene;

// The scene with its land. Beyond its border it is mirrored.
vec4 unmasked_scene(vec2 position) {
#ifndef SOURCE_IS_TOP_FIRST
    position.y = 1.0 - position.y;
#endif
    vec4 color = textureLod(scene, min(abs(position), 2.0 - position), 0.0);
#ifdef SOURCE_IS_LINEAR
    vec3 curved = 1.055 * pow(max(color.rgb, 0.0031308), vec3(1.0 / 2.4)) - 0.055;
    color.rgb = mix(curved, 12.92 * color.rgb, lessThan(color.rgb, vec3(0.0031308)));
#endif
    return color;
}

#ifdef HAS_MASK
// xy: from land to its mirror image in the water; z: 0 on land, 1 in water; w: a smoothstep from 0
// at the shore to 1 in open water, which begins at a length of OILWAVE_LEE.
uniform sampler2D land_map;
uniform vec4 target_area; // x, y, width and height in pixels

// Seen from the water, the scene is mirrored beyond a shore. This moves `position` so, and gives the
// square of about how many pixels it then is from land.
float leave_land(inout vec2 position) {
    vec2 size = target_area.zw, own = (gl_FragCoord.xy - target_area.xy) / size;
    position = min(abs(position), 2.0 - position);
    vec4 there = textureLod(land_map, position, 0.0);
    vec2 way = (there.xy * 65535.0 - 32768.0) * (1.0 / 32767.0), inland = 0.5 * way * size;
    bool is_seen_from_water = textureLod(land_map, vec2(own.x, 1.0 - own.y), 0.0).z > 0.0;
    position += float(is_seen_from_water) * way;
    float open_water = OILWAVE_LEE * min(size.x, size.y);
    return dot(inland, inland) + there.w * open_water * open_water * (1.0 / 3.0);
}
#endif

// The scene's sRGB colour.
vec4 scene_at(vec2 position) {
#ifdef HAS_MASK
    leave_land(position);
#endif
    return unmasked_scene(position);
}

vec4 to_target(vec4 color) {
#ifdef TARGET_IS_LINEAR
    vec3 curved = pow((max(color.rgb, 0.04045) + 0.055) / 1.055, vec3(2.4));
    color.rgb = mix(curved, color.rgb / 12.92, lessThan(color.rgb, vec3(0.04045)));
#endif
    return color;
}
