#version 330 core
// For one tile that was left out as too faint: 1 if a ripple in it shows after all.

#include "show/ripples.glsl"

out vec4 shows;

void main() {
    float share = 0.0;
    for (int y = 0; y < OILWAVE_TILE; y++) {
        for (int x = 0; x < OILWAVE_TILE; x++) share += shown_share(ripples(ivec2(x, y)));
    }
    shows = vec4(share != 0.0);
}
