// Keeps what is done beside a strip of land on its own side.

uniform sampler2D shore;

// Whether land lies between two cells of the field.
bool crosses_land(vec2 from, vec2 to) {
    // Land is at least three cells wide.
    int strides = int(distance(from, to) / 2.0) + 1;
    vec2 last = vec2(textureSize(shore, 0)) - 0.5;
    for (int i = 0; i <= strides; i++) {
        vec2 cell = clamp(mix(from, to, float(i) / float(strides)), vec2(0.5), last);
        if (texelFetch(shore, ivec2(cell), 0).r == 0.0) return true;
    }
    return false;
}
