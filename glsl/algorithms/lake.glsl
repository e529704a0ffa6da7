// Deep water. Long waves outrun short ones, so a finger leaves a feathered V, as a duck does, and a
// drop leaves rings with a calm middle. In cells and steps, omega^2 = gravity k + tension k^3.
//
// Stable while 4.61 gravity + 24.6 tension + 16 viscosity < 3.99, as it is within these ranges.

#pragma parameter atten "Persistence" 0.991 0.8 0.999 0.001
#pragma parameter gravity "Gravity" 0.4 0.1 0.4 0.005
#pragma parameter tension "Surface tension" 0.07 0.0 0.08 0.002
#pragma parameter viscosity "Viscosity" 0.003 0.002 0.01 0.001
#pragma parameter radius "Drop radius" 0.011 0.002 0.2 0.001
#pragma parameter core "Flat core" 0.0 0.0 0.95 0.01
#pragma parameter strength "Drop strength" -5.5 -10.0 10.0 0.05

// Draws the mean level back to 0, which no wave does.
const float LEVELLING = 0.0002;

float spread(float h, float p) {
    float pull = -dot(deep_water(), vec2(gravity, tension)) - LEVELLING * h;
    vec2 curve = neighbour(-1, 0) + neighbour(1, 0) + neighbour(0, -1) + neighbour(0, 1) - 4.0 * vec2(h, p);
    return h + atten * (h - p + pull + viscosity * (curve.x - curve.y));
}
