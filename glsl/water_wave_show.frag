#version 330 core
// The scene seen through the water. Every term is exactly zero on flat water.

#pragma parameter distortion "Distortion" 0.06 0.0 1.0 0.005
#pragma parameter light "Light" 1.0 0.0 3.0 0.05
#pragma parameter glints "Glints" 1.0 0.0 3.0 0.05
#pragma parameter shading "Slope shading" 1.0 0.0 3.0 0.05
#pragma parameter sky "Sky reflection" 1.0 0.0 3.0 0.05
#pragma parameter caustics "Caustics" 1.0 0.0 3.0 0.05
#pragma parameter split "Colour split" 1.0 0.0 3.0 0.05
#pragma parameter sun "Sun direction" 325.0 0.0 360.0 1.0
uniform float distortion, light, glints, shading, sky, caustics, split;

#include "include/scene.glsl"
#include "include/shape.glsl"

uniform float time; // seconds; starts again every hour

in vec2 position;      // (0, 0) top left, (1, 1) bottom right
flat in vec2 per_length; // turns a length into a change of position
flat in vec2 to_sun;   // the direction of the sun, which show.vert works out from `sun`

out vec4 frag_color;

const vec3 SUN_COLOR = vec3(1.0, 0.97, 0.9);
const vec3 SKY_COLOR = vec3(0.72, 0.85, 1.0);

// Blue bends more than red. Green lies between them, which saves a third look at the scene.
vec4 refracted(vec2 offset) {
#if defined(LIGHT_IS_ZERO) || defined(SPLIT_IS_ZERO)
    return scene_at(position + offset);
#else
    vec2 apart = offset * (0.025 * split * light);
    vec4 red = scene_at(position + offset - apart), blue = scene_at(position + offset + apart);
    return vec4(red.r, 0.5 * (red.g + blue.g), blue.b, 0.5 * (red.a + blue.a));
#endif
}

// The sun's image, where the water leans by just the right amount. `lean` is towards the sun and
// across it. A glint thinner than a pixel is widened and dimmed, so that it does not shimmer.
float glint(vec2 lean) {
    // The far side of each wave catches a fainter light from the opposite part of the sky.
    vec2 miss = vec2((abs(lean.x) - 0.5) / 0.19, lean.y / 0.24);
    vec2 dx = dFdx(miss), dy = dFdy(miss);
    float sharpness = 1.0 / min(1.0 + 1.5 * (dot(dx, dx) + dot(dy, dy)), 4.0);
    float spot = max(1.0 - dot(miss, miss) * sharpness, 0.0);
    return spot * spot * sharpness * (lean.x > 0.0 ? 1.0 : 0.35);
}

vec3 lit(vec4 color, vec2 normal, float curvature) {
    // The eye makes much of faint ripples and little more of steep ones; lean stays below 1.
    vec2 lean = -normal * inversesqrt(0.97 * dot(normal, normal) + 0.03);
    lean = vec2(dot(lean, to_sun), dot(lean, vec2(-to_sun.y, to_sun.x)));
    vec3 rgb = color.rgb;

#ifndef CAUSTICS_IS_ZERO
    // A crest is a lens that gathers light on the bed; a trough spreads it thinly.
    float focus = -curvature * inversesqrt(curvature * curvature + 0.006);
    rgb *= max(1.0 + light * caustics * focus * (0.28 + 0.16 * focus), 0.0);
#endif
#ifndef SHADING_IS_ZERO
    // Shadows are a little blue, because the sky still reaches them.
    rgb *= max(1.0 + light * shading * lean.x * vec3(0.42, 0.36, 0.28), 0.0);
#endif
#ifndef SKY_IS_ZERO
    // Steeper water mirrors more, and the sky is brightest around the sun.
    float mirrored = 0.12 * dot(lean, lean) + 0.16 * max(lean.x, 0.0);
    rgb = mix(rgb, SKY_COLOR * (color.a * (0.8 + 0.2 * lean.x)), min(light * sky * mirrored, 1.0));
#endif
#ifndef GLINTS_IS_ZERO
    // The glow around the sun keeps the steepest waves from looking dull.
    float glow = max(lean.x, 0.0) * lean.x;
    glow *= glow;
    rgb += SUN_COLOR * (color.a * light * glints * (0.75 * glint(lean) + 0.3 * glow * glow));
#endif
    return rgb;
}

void main() {
    vec2 normal = normal_at(position);
    vec4 color = refracted(normal * (distortion * per_length));
#ifndef LIGHT_IS_ZERO
    color.rgb = lit(color, normal, curvature_at(position));
#endif
    frag_color = to_target(color);
}
