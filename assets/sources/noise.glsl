// Random numbers and noise that are the same on every driver.

// Four numbers from 0 to 1 for a point of a lattice.
vec4 random(vec2 point, int seed) {
    uvec2 cell = uvec2(ivec2(point) + 4096);
    uvec4 bits = uvec4(cell.x * 73856093u ^ cell.y * 19349663u ^ uint(seed) * 83492791u)
               + uvec4(1u, 2u, 3u, 4u) * 2654435769u;
    bits = (bits ^ bits >> 16) * 2246822507u;
    bits = (bits ^ bits >> 13) * 3266489909u;
    return vec4((bits ^ bits >> 16) >> 8) / 16777216.0;
}

// Four smooth noises from -1 to 1.
vec4 noise(vec2 at) {
    vec2 cell = floor(at), t = smoothstep(0.0, 1.0, at - cell);
    vec4 low = mix(random(cell, 0), random(cell + vec2(1, 0), 0), t.x);
    vec4 high = mix(random(cell + vec2(0, 1), 0), random(cell + 1.0, 0), t.x);
    return 2.0 * mix(low, high, t.y) - 1.0;
}

vec4 rough_noise(vec2 at) {
    vec4 sum = vec4(0.0);
    for (float weight = 0.5; weight > 0.05; weight *= 0.62) {
        sum += weight * noise(at);
        at = mat2(1.6, 1.2, -1.2, 1.6) * at + 7.3;
    }
    return sum;
}
