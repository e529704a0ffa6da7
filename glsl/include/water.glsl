uniform sampler2D water_mask; // finer than the cells, and not widened as their land is

// 0 on land, and 1 in water.
float water_at(vec2 position) {
#ifdef HAS_MASK
    return smoothstep(0.55, 0.95, textureLod(water_mask, position, 0.0).r);
#else
    return 1.0;
#endif
}
