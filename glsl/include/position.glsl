uniform vec4 to_position; // one over the target's size, and its top left corner, in pixels

// Where this pixel is: (0, 0) top left, (1, 1) bottom right.
vec2 pixel_position() {
    return (gl_FragCoord.xy - to_position.zw) * to_position.xy;
}
