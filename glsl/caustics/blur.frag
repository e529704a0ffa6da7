#version 330 core
// The light on the bed, blurred by the sun's disc and split into colours. See caustics.glsl.

uniform sampler2D gathered;
uniform float sun = 325.0;

in vec2 position;

out vec4 stored;

// How much more red takes of the sunward side than blue.
const float SPLIT = 0.1;

float light_at(vec2 texels_away) {
    return textureLod(gathered, position + texels_away / vec2(textureSize(gathered, 0)), 0.0).r;
}

void main() {
    // Each read blends four texels. Together they make a round blur with no gaps.
    vec4 reads = vec4(light_at(vec2(1.2, 0.4)), light_at(vec2(-0.4, 1.2)), light_at(vec2(-1.2, -0.4)), light_at(vec2(0.4, -1.2)));
    float sunward = dot(reads.xy - reads.zw, vec2(sin(radians(sun - 18.0)), -cos(radians(sun - 18.0))));
    vec3 light = dot(reads, vec4(0.19)) + 0.24 * light_at(vec2(0.0)) + SPLIT * sunward * vec3(1.0, 0.0, -1.0);
    stored = vec4(sqrt(max(light, 0.0)) / 3.0, 1.0);
}
