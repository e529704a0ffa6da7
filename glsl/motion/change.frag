#version 330 core
// How much the picture around a cell has changed, less what a change of exposure explains.

uniform sampler2D brightness; // red: now; green: the recent past

out vec2 change;

// Exposure may scale a patch's contrast by this much more, or less, than the whole picture's light.
const float LEEWAY = 1.5;
const int REACH = 2;

void main() {
    ivec2 last = textureSize(brightness, 0) - 1;
    vec2 mean = vec2(0.0);
    vec3 products = vec3(0.0);
    for (int y = -REACH; y <= REACH; y++) {
        for (int x = -REACH; x <= REACH; x++) {
            vec2 it = texelFetch(brightness, clamp(ivec2(gl_FragCoord.xy) + ivec2(x, y), ivec2(0), last), 0).rg;
            mean += it;
            products += it.xyx * it.xyy;
        }
    }
    float count = float((2 * REACH + 1) * (2 * REACH + 1));
    mean /= count;
    vec3 spread = products / count - mean.xyx * mean.xyy;

    // What is left after the best fit of now = gain * past + offset.
    vec2 whole = textureLod(brightness, vec2(0.5), 16.0).rg + 0.002;
    float exposure = whole.x / whole.y;
    float gain = clamp(spread.z / max(spread.y, 1e-7), min(exposure, 1.0) / LEEWAY, max(exposure, 1.0) * LEEWAY);
    float left = sqrt(max(spread.x - 2.0 * gain * spread.z + gain * gain * spread.y, 0.0));
    // A dim room counts as if it were brighter.
    change = vec2(left / (max(exposure, 1.0) * clamp(whole.y / 0.4, 0.3, 1.0)), 0.0);
}
