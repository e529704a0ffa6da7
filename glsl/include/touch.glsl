// What pushes on the water in this step.

uniform sampler2D oilwave_touches; // on the cells of the field, with its margin
uniform vec2 oilwave_touch_margin; // that margin, as a share of the texture
uniform float oilwave_touch_count;

// 0 where nothing pushes, and about 1 under the middle of a drop.
float touch_at(vec2 position) {
    vec2 on_field = mix(oilwave_touch_margin, 1.0 - oilwave_touch_margin, position);
    return abs(textureLod(oilwave_touches, on_field, 0.0).r);
}

// Goes up by one with each new touch. It starts again at 0 after 5040, which every number to 10 divides.
int touch_count() {
    return int(oilwave_touch_count);
}
