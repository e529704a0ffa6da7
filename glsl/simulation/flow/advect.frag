#version 330 core
// The current carries itself along, curls, takes up the wind and dies away.

#pragma parameter flow_life "Current lasts, s" 4.0 0.5 30.0 0.1
#pragma parameter flow_curl "Current curls" 1.0 0.0 3.0 0.05

#include "cell.glsl"
#include "include/finite.glsl"

uniform float kept_share; // of the current, after a step; it follows from flow_life
uniform float freshness;  // 1 while the water is stirred, and then dying away as the current does
uniform vec2 wind_velocity, extent;

out vec4 next_state;

// The share of a drop's swelling that is left after a step.
const float SWELL_KEPT = 0.87;
// No current is faster than this, as a length in a step.
const float FASTEST = 0.04;

// In cells for each step.
vec2 velocity(int x, int y) {
    return state(x, y).xy * oilwave_flow_cells;
}

// How fast the water turns, around the top left corner of a cell.
float spin(int x, int y) {
    return velocity(x, y).y - velocity(x - 1, y).y - velocity(x, y).x + velocity(x, y - 1).x;
}

// How much of its spin an eddy gets back in a step, at a speed of a cell for each step.
const float CURLING = 0.1;

// Vorticity confinement. Carrying blurs eddies away, the more the faster they move. This gives that
// back by pushing the water around each peak of spin.
vec2 curling(float speed) {
    vec2 to_peak = vec2(abs(spin(1, 0)) - abs(spin(-1, 0)), abs(spin(0, 1)) - abs(spin(0, -1)));
    to_peak /= length(to_peak) + 0.3 * abs(spin(0, 0)) + 1e-6;
    return CURLING * flow_curl * sqrt(freshness) * min(speed, 1.0) * spin(0, 0) * vec2(to_peak.y, -to_peak.x);
}

// The drift under a wind of 1, as a length in a step; and the length from one stream of it to the next.
const float DRIFT = 0.00025, DRIFT_SPACING = 1.15;

// Water that the wind takes away has to come back, so it runs in streams to both sides.
vec2 drift(vec2 position) {
    vec2 place = (position - 0.5) * extent, way = wind_velocity / (length(wind_velocity) + 1e-9);
    float across = dot(place, vec2(-way.y, way.x)) + 0.1 * sin(4.0 * dot(place, way));
    return DRIFT * wind_velocity * cos(radians(360.0) * across / DRIFT_SPACING) / extent;
}

void main() {
    vec2 position = gl_FragCoord.xy / oilwave_flow_cells, own = velocity(0, 0);
    // Each side takes its speed from where its water was a step ago.
    vec2 at_left = vec2(own.x, (own.y + velocity(-1, 0).y + velocity(0, 1).y + velocity(-1, 1).y) / 4.0);
    vec2 at_top = vec2((own.x + velocity(0, -1).x + velocity(1, 0).x + velocity(1, -1).x) / 4.0, own.y);
    vec2 carried = vec2(flow_at(position - (at_left + vec2(0.5, 0.0)) / oilwave_flow_cells).x,
                        flow_at(position - (at_top + vec2(0.0, 0.5)) / oilwave_flow_cells).y);

    vec2 next = kept_share * (carried + curling(length(own)) / oilwave_flow_cells);
#ifdef OILWAVE_WIND
    next += (1.0 - kept_share) * drift(position);
#endif
    next = clamp(next, -FASTEST / extent, FASTEST / extent) * open_sides();
    next_state = oilwave_finite(vec4(next, SWELL_KEPT * state(0, 0).z, 0.0));
}
