#version 330 core
// A thing's shadow on the bed.

#include "painted.glsl"

void main() {
    const float darkness = 0.42;
    oilwave_color = vec4(0.0, 0.0, 0.0, darkness * oilwave_painted().a * water_at(oilwave_at));
}
