#version 330 core
// A probe: does the look change the scene under flat water?

uniform vec4 oilwave_changes;

#define textureLod(sampler, at, level) vec4(SHAPE_ZERO)
#include "include/shape.glsl"
#undef textureLod

#define main oilwave_main
#include "water_wave_show.frag"
#undef main

void main() {
    oilwave_main();
    oilwave_color = oilwave_color - to_target(scene_at(oilwave_position())) == vec4(0.0) ? vec4(0.0) : oilwave_changes;
}
