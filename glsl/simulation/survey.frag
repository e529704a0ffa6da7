#version 330 core
// For one tile: the greatest height and the steepest slope.

uniform sampler2D field;

out vec2 report;

const int TILE = OILWAVE_TILE;

void main() {
    vec2 cell = 1.0 / vec2(textureSize(field, 0));
    vec2 corner = (floor(gl_FragCoord.xy) * float(TILE) + 0.5) * cell;
    uint peak = 0u;
    float steepest = 0.0;
    for (int y = 0; y < TILE; y++) {
        vec2 here = textureLod(field, corner + vec2(0, y) * cell, 0.0).rg;
        for (int x = 0; x < TILE; x++) {
            vec2 right = textureLod(field, corner + vec2(x + 1, y) * cell, 0.0).rg;
            vec2 below = textureLod(field, corner + vec2(x, y + 1) * cell, 0.0).rg;
            // Compared as bits, a NaN counts as huge on every driver.
            uvec2 bits = floatBitsToUint(here) & 0x7fffffffu;
            peak = max(peak, max(bits.x, bits.y));
            // A standing wave is flat twice in each swing, but then it is moving.
            vec2 now = vec2(right.x, below.x) - here.x;
            vec2 change = 3.0 * (now - (vec2(right.y, below.y) - here.y));
            steepest = max(steepest, max(dot(now, now), dot(change, change)));
            here = right;
        }
    }
    // The surface's slope spans two cells.
    report = vec2(uintBitsToFloat(min(peak, 0x7e000000u)), peak == 0u ? 0.0 : 2.0 * sqrt(steepest));
}
