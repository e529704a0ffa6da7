// What the passes that draw things share.

#include "include/thing.glsl"
#include "include/paint.glsl"
#include "include/scene.glsl"
#include "include/water.glsl"

in vec2 oilwave_place, oilwave_at;
flat in vec4 oilwave_motion, oilwave_pose, oilwave_own;
flat in int oilwave_instance;
flat in vec3 oilwave_lean_and_blur;

out vec4 oilwave_color; // premultiplied

#include "thing"

vec4 oilwave_painted() {
    oilwave_index = oilwave_instance;
    oilwave_dice = floatBitsToUint(oilwave_seed(oilwave_index));
    blur = oilwave_lean_and_blur.z;
    vec4 oilwave_paint = paint(oilwave_unpack(oilwave_motion, oilwave_pose, oilwave_own, oilwave_index), oilwave_place);
    return clamp(oilwave_paint, 0.0, 1.0);
}
