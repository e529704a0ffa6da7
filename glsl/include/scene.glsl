// Reading the scene and writing the target. In between, colours are sRGB-encoded.

uniform sampler2D scene;

// Beyond its border the scene is mirrored.
vec4 scene_at(vec2 position) {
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
