// What a look knows of its pixel and of the frame.

uniform float time;      // seconds; starts again every hour
uniform vec2 extent;     // the surface's width and height as lengths
flat in vec2 per_length; // 1 / extent: turns a length into a change of position
flat in vec2 to_sun;     // the direction of the sun, from a parameter named `sun`

uniform vec4 oilwave_area; // x, y, width and height in pixels

// Not interpolated, since that would round differently in each rectangle that is drawn.
vec2 oilwave_position() {
    vec2 up = (gl_FragCoord.xy - oilwave_area.xy) / oilwave_area.zw;
    return vec2(up.x, 1.0 - up.y);
}

vec2 position = oilwave_position(); // (0, 0) top left, (1, 1) bottom right

// `way` with x towards the sun, and y across it.
vec2 by_sun(vec2 way) {
    return vec2(dot(way, to_sun), dot(way, vec2(-to_sun.y, to_sun.x)));
}
