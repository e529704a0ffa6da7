#version 330 core
// How far the sunlight that enters at one cell has moved when it reaches the bed, in cells.
// The cells reach beyond the surface, since light comes in from there too.

#include "include/shape.glsl"

uniform sampler2D wind_slopes, coast;
uniform vec2 cells;
uniform float light_margin;
uniform float depth = 1.0, sun = 325.0;

out vec2 moved;

// At depth 1, as lengths: the bend for a normal of 1, and the slant away from the sun. Ripples
// are drawn steeper than real ones, and at the wind's bend their rings of light would run together.
const float WIND_BEND = 0.24, RIPPLE_BEND = 0.045, SLANT = 0.012;

void main() {
    vec2 cell = gl_FragCoord.xy - light_margin, inside = clamp(cell, vec2(0.5), cells - 0.5);
    vec2 bend = RIPPLE_BEND * normal_at(inside / cells);
#ifdef HAS_WIND
    // The normal holds the wind already. Beyond the border, the wind goes on.
    vec2 wind = WIND_BEND * texelFetch(wind_slopes, ivec2(gl_FragCoord.xy), 0).xy
        - RIPPLE_BEND * texelFetch(wind_slopes, ivec2(inside + light_margin), 0).xy;
#ifdef HAS_MASK
    wind *= texelFetch(coast, ivec2(inside), 0).w;
#endif
    bend += wind;
#endif
    vec2 from_sun = vec2(-sin(radians(sun)), cos(radians(sun)));
    moved = depth * min(cells.x, cells.y) * (bend + SLANT * from_sun);
}
