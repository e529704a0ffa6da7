// Catmull-Rom interpolation: it passes through the texels, and has no creases between them.

vec4 cubic_weights(float t) {
    return vec4(((-0.5 * t + 1.0) * t - 0.5) * t, (1.5 * t - 2.5) * t * t + 1.0,
                ((-1.5 * t + 2.0) * t + 0.5) * t, (0.5 * t - 0.5) * t * t);
}

vec4 cubic(sampler2D image, vec2 position) {
    ivec2 size = textureSize(image, 0);
    vec2 texel = position * vec2(size) - 0.5;
    ivec2 corner = ivec2(floor(texel)) - 1;
    vec4 across = cubic_weights(fract(texel.x)), down = cubic_weights(fract(texel.y));
    vec4 sum = vec4(0.0);
    for (int y = 0; y < 4; y++) {
        for (int x = 0; x < 4; x++) {
            ivec2 at = clamp(corner + ivec2(x, y), ivec2(0), size - 1);
            sum += texelFetch(image, at, 0) * (across[x] * down[y]);
        }
    }
    return sum;
}
