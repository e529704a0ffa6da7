#version 330 core
// A probe: does the look ever read the water anywhere but at its own position?

uniform sampler2D oilwave_own_water;
uniform float oilwave_discards;

float oilwave_discarded = 0.0;

// Only a read from elsewhere now has a use for `surface`.
#include "include/frame.glsl"
#define textureLod(sampler, at, level) \
    (at - oilwave_position() == vec2(0.0) ? textureLod(oilwave_own_water, at, level) : textureLod(sampler, at, level))
#include "include/shape.glsl"
#undef textureLod

#define discard oilwave_discarded = oilwave_discards
#define main oilwave_main
#include "water_wave_show.frag"
#undef main

void main() {
    oilwave_main();
    oilwave_color += oilwave_discarded;
}
