#version 330 core
// A thing that floats. It is drawn over the finished picture, so nothing bends it.

uniform vec3 oilwave_daylight; // from the look's `sun_color` and `exposure`; sRGB-encoded

#include "painted.glsl"

void main() {
    // How much brighter it is when it leans towards the sun, and the lean at which it shines.
    const float shading = 0.7, shining_lean = 0.2, shine = 0.3;
    vec2 lean = oilwave_lean_and_blur.xy, miss = (lean - vec2(shining_lean, 0.0)) / shining_lean;
    vec4 color = oilwave_painted();
    color.rgb *= 1.0 + shading * clamp(lean.x, -0.5, 0.1);
    color.rgb = mix(min(color.rgb, 1.0), vec3(1.0), shine * max(1.0 - dot(miss, miss), 0.0));
    color.rgb = min(color.rgb * oilwave_daylight, 1.0);
    oilwave_color = vec4(to_target(color).rgb, 1.0) * color.a;
}
