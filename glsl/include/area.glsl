// The corners of the rectangles that a pass is drawn on.

// x, y, width and height, as fractions of the target from its row 0.
layout(location = 0) in vec4 area;

// Lets the GPU call off a draw: if that is conditional, it takes a texture whose mean red is not 0.
uniform float oilwave_is_conditional;
uniform sampler2D oilwave_condition;

// Places this corner, and gives its place in those fractions.
vec2 place_corner() {
    vec2 corner = area.xy + area.zw * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    bool is_drawn = oilwave_is_conditional == 0.0 || textureLod(oilwave_condition, vec2(0.5), 16.0).r > 0.0;
    gl_Position = vec4(is_drawn ? corner * 2.0 - 1.0 : vec2(-2.0), 0.0, 1.0);
    return corner;
}
