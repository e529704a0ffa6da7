#version 330 core
// A thing under the surface. It is drawn into the scene, so the look bends and lights it with the bed.

// The target is a copy of the scene.
#undef TARGET_IS_LINEAR
#ifdef SOURCE_IS_LINEAR
#define TARGET_IS_LINEAR
#endif

#include "painted.glsl"

void main() {
    // What is left of its colour at depth 1, and the light that the water above it adds.
    const vec3 left = vec3(0.7, 0.74, 0.75), haze = vec3(0.02, 0.07, 0.08);
    vec4 color = oilwave_painted();
    color.rgb = mix(color.rgb, color.rgb * left + haze, oilwave_pose.z);
    oilwave_color = vec4(to_target(color).rgb, 1.0) * color.a * water_at(oilwave_at);
}
