// The corners of the rectangles that a pass is drawn on.

// x, y, width and height, as fractions of the target from its row 0.
layout(location = 0) in vec4 area;

// Places this corner, and gives its place in those fractions.
vec2 place_corner() {
    vec2 corner = area.xy + area.zw * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
    return corner;
}
