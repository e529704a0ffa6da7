// Reading the scene and writing the target. In between, colours are sRGB-encoded.

uniform sampler2D scene;

#ifdef HAS_MASK
// xy: from land to its mirror image in the water; z: 0 on land, 1 in water; w: 1 in open water.
uniform sampler2D coast;
uniform vec4 target_area; // x, y, width and height in pixels

vec2 way_to_water(vec2 position) {
    return (textureLod(coast, position, 0.0).xy * 65535.0 - 32768.0) / 32767.0;
}
#endif

// Beyond its border the scene is mirrored. Seen from the water, so it is beyond a shore.
vec4 scene_at(vec2 position) {
#ifdef HAS_MASK
    vec2 own = (gl_FragCoord.xy - target_area.xy) / target_area.zw;
    position = min(abs(position), 2.0 - position);
    if (textureLod(coast, vec2(own.x, 1.0 - own.y), 0.0).z > 0.0) position += way_to_water(position);
#endif
#ifndef SOURCE_IS_TOP_FIRST
    position.y = 1.0 - position.y;
#endif
#ifdef PROBE
    vec4 color = probe_scene(position);
#else
    vec4 color = textureLod(scene, min(abs(position), 2.0 - position), 0.0);
#endif
#ifdef SOURCE_IS_LINEAR
    vec3 curved = 1.055 * pow(max(color.rgb, 0.0031308), vec3(1.0 / 2.4)) - 0.055;
    color.rgb = mix(curved, 12.92 * color.rgb, lessThan(color.rgb, vec3(0.0031308)));
#endif
    return color;
}

vec4 to_target(vec4 color) {
#ifdef TARGET_IS_LINEAR
    vec3 curved = pow((max(color.rgb, 0.04045) + 0.055) / 1.055, vec3(2.4));
    color.rgb = mix(curved, color.rgb / 12.92, lessThan(color.rgb, vec3(0.04045)));
#endif
    return color;
}
