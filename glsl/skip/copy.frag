#version 330 core
// The scene under flat water, where it cannot simply be blitted.

// Nothing is bent, so land makes no difference.
#undef HAS_MASK
#include "include/frame.glsl"
#include "include/scene.glsl"

out vec4 frag_color;

void main() {
    frag_color = to_target(scene_at(position));
}
