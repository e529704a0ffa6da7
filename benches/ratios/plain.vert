#version 330 core
uniform vec4 quad; // a drop's centre and its radius along each axis
uniform sampler2D heights;
uniform vec2 cell;
out vec2 uv;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
#ifdef CLICK
    uv = corner - 1.0;
    gl_Position = vec4((quad.xy + uv * quad.zw) * 2.0 - 1.0, 0.0, 1.0);
#elif defined(MESH)
    float columns = round(1.0 / cell.x) + 1.0, row = floor((float(gl_VertexID) + 0.5) / columns);
    uv = vec2(float(gl_VertexID) - row * columns, row) * cell;
    vec2 x = vec2(cell.x, 0.0), y = vec2(0.0, cell.y);
    vec2 slope = vec2(texture(heights, uv + x).r - texture(heights, uv - x).r, texture(heights, uv + y).r - texture(heights, uv - y).r);
    gl_Position = vec4((uv + 0.07 * slope * cell / cell.y) * 2.0 - 1.0, 0.0, 1.0);
#else
    uv = corner;
    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
#endif
}
