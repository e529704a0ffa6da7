#version 330 core
// The camera's picture, shrunk so that its noise averages out.

uniform sampler2D picture, brightness;
uniform float renewal; // the share that the last picture takes in the past; 1 starts afresh

in vec2 position;
flat in vec2 cell_size;

out vec2 now_and_past;

void main() {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 16; i++) {
        sum += textureLod(picture, position + 0.45 * (vec2(i & 3, i >> 2) - 1.5) * cell_size, 0.0).rgb;
    }
    float now = dot(sum, vec3(0.3, 0.55, 0.15) / 16.0);
    vec2 last = texelFetch(brightness, ivec2(gl_FragCoord.xy), 0).rg;
    now_and_past = vec2(now, renewal < 1.0 ? mix(last.y, last.x, renewal) : now);
}
