// The current on the surface. Its passes run only for a look that calls this.

// Red runs across each cell's left side, and green across its top. So there is one more column and
// one more row than there are cells.
uniform sampler2D oilwave_flow;
uniform vec2 oilwave_flow_cells;

// How far the surface moves in one step, as a change of position.
vec2 flow_at(vec2 position) {
    vec2 at = position * oilwave_flow_cells, texel = 1.0 / (oilwave_flow_cells + 1.0);
    vec2 across = (at + 0.5) * texel, along = clamp(at, vec2(0.5), oilwave_flow_cells - 0.5) * texel;
    return vec2(textureLod(oilwave_flow, vec2(across.x, along.y), 0.0).x,
                textureLod(oilwave_flow, vec2(along.x, across.y), 0.0).y);
}
