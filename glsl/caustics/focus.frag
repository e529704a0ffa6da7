#version 330 core
// The brightness of the light that passes between four cells: its area before, over its area after.

uniform sampler2D rays;

out vec2 light; // x: the brightness; y: how deep in a fold it lies, from 0 to 1

// The brightest that the texture can hold.
const float RANGE = 16.0;
// The width in cells over which the edge of a caustic is spread.
const float SOFTNESS = 0.8;

vec2 ray(int x, int y) {
    return texelFetch(rays, min(ivec2(gl_FragCoord.xy) + ivec2(x, y), textureSize(rays, 0) - 1), 0).xy;
}

void main() {
    vec2 falling = vec2(1.0, 1.0) + ray(1, 1) - ray(0, 0), rising = vec2(1.0, -1.0) + ray(1, 0) - ray(0, 1);
    float area = 0.5 * (rising.x * falling.y - rising.y * falling.x);
    // Where the light folds over, 1 / |area| has no bound. This curve has one, and the same total.
    float change = length(vec2(dFdx(area), dFdy(area))), soft = SOFTNESS * change + 0.006;
    float root = inversesqrt(area * area + soft);
    light.x = root * (1.0 + 0.82 * soft * root * root) / RANGE;
    light.y = smoothstep(0.0, 0.18 + 0.9 * change, -area);
}
