#version 330 core
// The light on the bed, blurred by the sun's disc and split into colours. See caustics.glsl.

uniform sampler2D gathered;
uniform float sun = 325.0;

in vec2 position;

out vec4 stored;

// How far apart the four reads are, in texels, and how much more red takes of one side than blue.
const float BLUR = 0.8, SPLIT = 0.1;

void main() {
    vec2 along = BLUR * vec2(sin(radians(sun)), -cos(radians(sun))), texel = 1.0 / vec2(textureSize(gathered, 0));
    vec2 across = vec2(-along.y, along.x) * texel;
    float sunward = textureLod(gathered, position + along * texel, 0.0).r;
    float away = textureLod(gathered, position - along * texel, 0.0).r;
    float beside = textureLod(gathered, position + across, 0.0).r + textureLod(gathered, position - across, 0.0).r;
    vec3 light = 0.25 * (sunward + away + beside) + SPLIT * (sunward - away) * vec3(1.0, 0.0, -1.0);
    stored = vec4(sqrt(max(light, 0.0)) / 3.0, 1.0);
}
