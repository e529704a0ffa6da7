#version 330 core
// One step of a look's memory, for one texel.

// The memory is the same at any detail.
#undef OILWAVE_LOW_DETAIL

#include "include/frame.glsl"
#include "include/scene.glsl"
#include "include/shape.glsl"
#include "include/look.glsl"
#include "include/caustics.glsl"
#include "include/finite.glsl"

out vec4 oilwave_next;

// Defines `vec4 remember(vec2 position)`.
#include "look"

void main() {
    // A NaN would spread, and stay when the edit that made it has been mended.
    oilwave_next = oilwave_finite(remember(oilwave_position()));
}
