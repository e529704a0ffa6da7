#version 330 core
// The slope of the wind's waves at one cell, as the rise over two cells.

const int GROUPS = OILWAVE_WIND_WAVES / 4;

noperspective in vec4 turns[GROUPS];
flat in vec4 slopes_x[GROUPS], slopes_y[GROUPS];

out vec4 slope; // of all the waves, and of the shorter ones alone

// How far each group counts as shorter.
const vec4 SHORTER = vec4(0.0, 0.3, 0.8, 1.0);

// cos(2 pi turns) within 0.0002, for a third of the cost.
vec4 wave(vec4 turns) {
    vec4 x = 0.25 - abs(turns - round(turns)), x2 = x * x;
    return x * (6.28128 + x2 * (-41.0952 + x2 * 73.5855));
}

void main() {
    slope = vec4(0.0);
    for (int i = 0; i < GROUPS; i++) {
        vec2 sum = wave(turns[i]) * mat2x4(slopes_x[i], slopes_y[i]);
        slope += vec4(sum, SHORTER[i] * sum);
    }
}
