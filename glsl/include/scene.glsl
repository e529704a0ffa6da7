// Reading the scene and writing the target. In between, colours are sRGB-encoded.

#include "position.glsl"

uniform sampler2D scene;
uniform vec2 scene_rows; // scale and shift from a position's y to the texture's

// Beyond its border the scene is mirrored.
vec4 scene_at(vec2 position) {
    position = 1.0 - abs(1.0 - abs(position));
    vec4 color = texture(scene, vec2(position.x, position.y * scene_rows.x + scene_rows.y));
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
