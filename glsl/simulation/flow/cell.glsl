// Reading the current around the cell that is being drawn. Offsets are in cells; y points down.

#include "include/flow.glsl"

uniform sampler2D open_water; // 1 for a cell with no land in it, and otherwise 0; bound only with a mask

ivec2 cell = ivec2(gl_FragCoord.xy);

// x: the current across the cell's left side, and y: across its top, as changes of position in a step.
// z: the share by which a drop makes the cell's area grow in a step.
vec4 state(int x, int y) {
    return texelFetch(oilwave_flow, clamp(cell + ivec2(x, y), ivec2(0), ivec2(oilwave_flow_cells)), 0);
}

float water(int x, int y) {
    ivec2 at = cell + ivec2(x, y);
    float is_inside = float(at.x >= 0 && at.y >= 0);
#ifdef HAS_MASK
    return is_inside * texelFetch(open_water, max(at, 0), 0).r;
#else
    return is_inside;
#endif
}

// 1 for the left side and for the top, if water can cross it.
vec2 open_sides() {
    return water(0, 0) * vec2(water(-1, 0), water(0, -1));
}
