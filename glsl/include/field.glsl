// Reading the water around the cell that is being drawn. Offsets are in cells; y points down.

uniform sampler2D field; // red: the height now; green: the height one step ago
uniform sampler2D shore; // 0 on land, rising to 1 in open water; bound only with a mask
uniform vec2 cells;      // the size of the grid

in vec2 position;        // the centre of this cell
flat in vec2 cell_size;  // as a change of position

// Beyond its border the grid is mirrored, so the first cell outside equals the last one inside.
vec2 position_at(ivec2 offset) {
    vec2 at = position + vec2(offset) * cell_size;
    // One cell out, the texture's own clamping does that for nothing.
    return max(abs(offset.x), abs(offset.y)) > 1 ? min(abs(at), 2.0 - at) : at;
}

// The height now and the height one step ago.
vec2 state(ivec2 offset) {
    return textureLod(field, position_at(offset), 0.0).rg;
}

bool is_water(ivec2 offset) {
#ifdef HAS_MASK
    return textureLod(shore, position_at(offset), 0.0).r > 0.0;
#else
    return true;
#endif
}

// The state at `offset` as seen from the cell at `from`. Land gives that cell its own state back,
// which is what makes waves bounce.
vec2 seen_from(ivec2 from, ivec2 offset) {
    return is_water(from + offset) ? state(from + offset) : state(from);
}

vec2 neighbour(int x, int y) {
    return seen_from(ivec2(0), ivec2(x, y));
}

// The sum of four heights `reach` cells away, 0 < reach <= 1. Each is a blend of a neighbour and
// this cell, so exact fetches replace filtered ones.
float around(float reach) {
    vec2 sides = neighbour(-1, 0) + neighbour(1, 0) + neighbour(0, -1) + neighbour(0, 1);
    return reach * sides.x + 4.0 * (1.0 - reach) * state(ivec2(0)).x;
}
