#version 330 core
// One corner of a mesh over the water, moved to where its light lands. The index names its cell.

uniform sampler2D rays, focus;
uniform vec2 cells;
uniform float light_margin, first_row;

out vec2 entry; // where the light entered, in `focus`
out vec2 flow;

void main() {
    ivec2 size = textureSize(rays, 0), cell = ivec2(gl_VertexID % size.x, gl_VertexID / size.x + int(first_row));
    entry = (vec2(cell) + 0.5) / vec2(size);
    flow = texelFetch(focus, cell, 0).zw;
    vec2 landing = vec2(cell) + 0.5 - light_margin + texelFetch(rays, cell, 0).xy;
    gl_Position = vec4(2.0 * landing / cells - 1.0, 0.0, 1.0);
}
