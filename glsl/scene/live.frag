#version 330 core
// Runs a scene that is written in Shadertoy's single-pass convention.

uniform vec3 iResolution;
uniform float iTime; // seconds; starts again every hour
uniform float iTimeDelta;
uniform int iFrame;
uniform vec4 iMouse;

out vec4 oilwave_color;

// Defines `void mainImage(out vec4 color, in vec2 pixel)`.
#include "scene"

void main() {
    vec4 color = vec4(0.0);
    mainImage(color, gl_FragCoord.xy);
    oilwave_color = vec4(color.rgb, 1.0);
}
