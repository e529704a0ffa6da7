// For one pixel: 1 if flat water leaves the scene as it is.
#undef main
#include "include/scene.glsl"

void main() {
    probed_main();
    vec4 change = abs(PROBED_OUTPUT - to_target(scene_at(probe_position())));
    PROBED_OUTPUT = vec4(all(lessThan(change, vec4(0.4 / 255.0))));
}
