// The position of the pixel that is being drawn.

uniform vec4 oilwave_area; // x, y, width and height in pixels

// Not interpolated, since that would round differently in each rectangle that is drawn.
vec2 oilwave_position() {
    vec2 up = (gl_FragCoord.xy - oilwave_area.xy) / oilwave_area.zw;
    return vec2(up.x, 1.0 - up.y);
}
