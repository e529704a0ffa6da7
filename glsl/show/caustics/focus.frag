#version 330 core
// The light that enters at one cell. Its brightness is its area before, over its area after.
//
// A short wave's line of light is thinner than a texel, and point samples of it would be beads. So
// the short waves' share is carried as a flow: the light that they move aside. The blur pass adds up
// what flows into each texel, which is exact however thin the line is. The brightness keeps the rest.

uniform sampler2D rays;

in vec2 position;
flat in vec2 texel;

out vec4 light; // the brightness if the light lands face up, and if turned over; the flow

// The width in cells over which the edge of a caustic is spread.
const float SOFTNESS = 0.8;
// Where the long waves squeeze the area to less than the root of this, the flow fades out.
const float LEAST_SQUARED = 0.4;

vec4 ray(int x, int y) {
    return textureLod(rays, position + vec2(x, y) * texel, 0.0);
}

float crossed(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}

void main() {
    vec4 dx = 0.5 * (ray(1, 0) - ray(-1, 0)) + vec4(1.0, 0.0, 0.0, 0.0);
    vec4 dy = 0.5 * (ray(0, 1) - ray(0, -1)) + vec4(0.0, 1.0, 0.0, 0.0);
    vec2 moved = ray(0, 0).zw;
    float area = crossed(dx.xy, dy.xy), under_swell = crossed(dx.xy - dx.zw, dy.xy - dy.zw);

    // What the short waves move is the light that the long ones have gathered.
    float base = (1.0 + LEAST_SQUARED) * under_swell / (under_swell * under_swell + LEAST_SQUARED);
    float outflow = crossed(base * dx.zw + dFdx(base) * moved, dy.xy) + crossed(dx.xy, base * dy.zw + dFdy(base) * moved);

    // Where the light folds over, 1 / |area| has no bound. This curve has one, and the same total.
    float change = length(vec2(dFdx(area), dFdy(area))), soft = (SOFTNESS + 0.3 * change) * change + 0.008;
    float root = inversesqrt(area * area + soft);
    float rest = (1.0 + outflow - base * area) * root * (1.0 + 0.88 * soft * root * root);
    // A fold has three layers, and would start with a step. At its edge the layer that is turned
    // over takes light away instead, so the sum has none.
    float turned = mix(-1.0, 1.65, smoothstep(0.0, 0.28 + 1.2 * change, -area));
    light = vec4(base + rest, turned * rest - base, base * moved);
}
