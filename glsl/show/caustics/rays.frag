#version 330 core
// How far the sunlight that enters at one cell has moved when it reaches the bed, in cells.
// The cells reach beyond the surface, since light comes in from there too.

#include "include/shape.glsl"

uniform sampler2D wind_slopes, land_map;
uniform vec2 cells;
uniform float light_margin;
uniform float water_depth, wind_strength, ripple_caustics;

in vec2 position;
flat in vec2 texel, to_sun;

out vec4 moved; // in all, and by the ripples and the wind's shorter waves alone

// At depth 1, as lengths: the bend for a normal of 1, and the slant away from the sun. Ripples
// are drawn steeper than real ones, and at the wind's bend their rings of light would run together.
const float WIND_BEND = 0.24, RIPPLE_BEND = 0.045, SLANT = 0.012;
// With depth times wind over this, the light would fold over and over, and its edges turn ragged.
const float MOST_FOCUS = 1.25;

void main() {
    vec2 cell = gl_FragCoord.xy - light_margin, inside = clamp(cell, vec2(0.5), cells - 0.5);
    vec2 ripples = normal_at(inside / cells);
    vec4 waves = vec4(0.0);
#ifdef OILWAVE_WIND
    float open_water = 1.0;
#ifdef HAS_MASK
    open_water = textureLod(land_map, inside / cells, 0.0).w;
#endif
    // The normal holds the wind already. Beyond the border, the wind goes on.
    ripples -= open_water * textureLod(wind_slopes, (inside + light_margin) * texel, 0.0).xy;
    waves = open_water * textureLod(wind_slopes, position, 0.0);
    waves /= max(water_depth * abs(wind_strength) / MOST_FOCUS, 1.0);
#endif
    ripples *= RIPPLE_BEND * ripple_caustics;
    moved = water_depth * min(cells.x, cells.y) * (ripples.xyxy + WIND_BEND * waves - vec4(SLANT * to_sun, 0.0, 0.0));
}
