#version 330 core
// The light on the bed, blurred by the sun's disc and split into colours. See caustics.glsl.

uniform sampler2D gathered;
uniform vec2 cells;
uniform float water_depth;

in vec2 position;
flat in vec2 texel, to_sun;

out vec4 stored;

// How much more red takes of the sunward side than blue.
const float SPLIT = 0.25;
// Where steep waves cross, the sum can come out too low. This is about the least light at depth 1.
const float DIMMEST = 0.27;

// Each read blends four texels. Four turned this way, and one between them, make a round blur.
const vec2 REACH = vec2(1.2, 0.4), ACROSS = vec2(-0.4, 1.2);

vec3 light_at(vec2 texels_away) {
    return textureLod(gathered, position + texels_away * texel, 0.0).xyz;
}

void main() {
    vec3 a = light_at(REACH), b = light_at(ACROSS), c = light_at(-REACH), d = light_at(-ACROSS);
    // The change of the brightness and of the flow for each texel, along x and along y.
    vec3 dx = ((a - c) * REACH.x + (b - d) * ACROSS.x) / (2.0 * dot(REACH, REACH));
    vec3 dy = ((a - c) * REACH.y + (b - d) * ACROSS.y) / (2.0 * dot(REACH, REACH));
    float light = 0.17 * (a + b + c + d).x + 0.32 * light_at(vec2(0.0)).x - dot(vec2(dx.y, dy.z), 1.0 / (cells * texel));
    float split = clamp(SPLIT * dot(vec2(dx.x, dy.x), to_sun), -0.15 * abs(light), 0.15 * abs(light));
    stored = vec4(sqrt(max(light + split * vec3(1.0, 0.0, -1.0), DIMMEST / max(water_depth * water_depth, 1.0))) / 3.0, 1.0);
}
