// A pond. Surface tension makes short waves outrun long ones, so a drop becomes a train of rings.
//
// Stable while 5.34 (gravity + 2 viscosity) + 28.5 tension < 3.99, as it is within these ranges.

#pragma parameter atten "Persistence" 0.991 0.8 0.999 0.001
#pragma parameter gravity "Long-wave speed" 0.055 0.0 0.15 0.005
#pragma parameter tension "Surface tension" 0.1 0.0 0.1 0.005
#pragma parameter viscosity "Viscosity" 0.004 0.002 0.03 0.001
#pragma parameter radius "Drop radius" 0.01 0.002 0.2 0.001
#pragma parameter core "Flat core" 0.0 0.0 0.95 0.01
#pragma parameter strength "Drop strength" -3.4 -10.0 10.0 0.05
uniform float atten, gravity, tension, viscosity;

// Draws the mean level back to 0, which the Laplacian cannot see.
const float LEVELLING = 0.002;

// The nine-point Laplacian, which is the same in every direction, of both stored heights.
vec2 laplacian(ivec2 at) {
    vec2 sides = seen_from(at, ivec2(-1, 0)) + seen_from(at, ivec2(1, 0))
               + seen_from(at, ivec2(0, -1)) + seen_from(at, ivec2(0, 1));
    vec2 corners = seen_from(at, ivec2(-1, -1)) + seen_from(at, ivec2(1, -1))
                 + seen_from(at, ivec2(-1, 1)) + seen_from(at, ivec2(1, 1));
    return (4.0 * sides + corners - 20.0 * state(at)) / 6.0;
}

// How much more the neighbour at (x, y) is curved than this cell.
float bend(int x, int y, float own) {
    return is_water(ivec2(x, y)) ? laplacian(ivec2(x, y)).x - own : 0.0;
}

float spread(float h, float p) {
    vec2 curve = laplacian(ivec2(0));
    float own = curve.x;
    float sides = bend(-1, 0, own) + bend(1, 0, own) + bend(0, -1, own) + bend(0, 1, own);
    float corners = bend(-1, -1, own) + bend(1, -1, own) + bend(-1, 1, own) + bend(1, 1, own);
    float pull = gravity * own - tension * (4.0 * sides + corners) / 6.0 - LEVELLING * h;
    return h + atten * (h - p + pull + viscosity * (curve.x - curve.y));
}
