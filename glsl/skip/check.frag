#version 330 core
// For a block of cells that was left out as too faint: 1 if a ripple in it shows after all.

#include "show/ripples.glsl"

out float shows;

// Written out, so that neighbours share their reads.
float row(int y) {
    return shown_share(ripples(ivec2(-1, y))) + shown_share(ripples(ivec2(0, y)))
         + shown_share(ripples(ivec2(1, y))) + shown_share(ripples(ivec2(2, y)));
}

void main() {
    shows = float(row(-1) + row(0) + row(1) + row(2) != 0.0);
}
