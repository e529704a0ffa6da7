#version 330 core
// For calibration: the camera's picture over the water, with what moves in yellow. Premultiplied.

#include "motion.glsl"

uniform sampler2D picture;

in vec2 position;

out vec4 frag_color;

void main() {
    vec3 seen = in_camera(position);
    vec4 color = 0.6 * seen.z * vec4(textureLod(picture, seen.xy, 0.0).rgb, 1.0);
    frag_color = mix(color, vec4(1.0, 0.84, 0.04, 1.0), min(3.0 * motion_at(seen), 0.8));
}
