// The look's own texture, which `#pragma memory` gives it.

uniform sampler2D oilwave_memory; // bottom row first, as the picture is drawn

vec4 memory_at(vec2 position) {
    return textureLod(oilwave_memory, vec2(position.x, 1.0 - position.y), 0.0);
}
