#version 330 core
// The slope of the wind's waves at one cell, as the rise over two cells.

const int WAVES = 16;

// For each wave: turns for each cell in x and y, the phase in turns, and the slope for each turn.
uniform vec4 wind_waves[WAVES];

out vec2 slope;

// cos(2 pi turns) within 0.0002, for a third of the cost.
float wave(float turns) {
    float x = abs(fract(turns) - 0.5) - 0.25, x2 = x * x;
    return x * (6.28128 + x2 * (-41.0952 + x2 * 73.5855));
}

void main() {
    slope = vec2(0.0);
    for (int i = 0; i < WAVES; i++) {
        vec4 it = wind_waves[i];
        slope += it.xy * (it.w * wave(dot(it.xy, gl_FragCoord.xy) + it.z));
    }
}
