#version 330 core
// The current: its direction as a hue and as strokes, and its speed as brightness.

#include "include/frame.glsl"
#include "include/scene.glsl"
#include "include/flow.glsl"

out vec4 frag_color;

// The speed that is half bright, as a length in a step; and the strokes in a length of 1.
const float HALF_SPEED = 0.0008, STROKES = 36.0;

void main() {
    vec2 flow = flow_at(position) * extent, way = flow / (length(flow) + HALF_SPEED);
    vec3 color = 0.5 * length(way) + 0.5 * way * mat3x2(1.0, 0.0, -0.5, 0.87, -0.5, -0.87);

    // Each stroke starts thick and points where the water goes.
    vec2 place = position * extent * STROKES, middle = floor(place) + 0.5;
    vec2 stroke = flow_at(middle / STROKES / extent) * extent;
    stroke *= 0.8 / (length(stroke) + HALF_SPEED);
    float share = clamp(0.5 + dot(place - middle, stroke) / (dot(stroke, stroke) + 1e-9), 0.0, 1.0);
    float gap = distance(place, middle + (share - 0.5) * stroke) - 0.08 * (1.0 - share);
    float cover = clamp(0.5 - gap / fwidth(place.x), 0.0, 1.0);
    frag_color = to_target(vec4(mix(color, vec3(1.0), 0.6 * cover), 1.0));
}
