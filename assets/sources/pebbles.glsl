// Makes pebbles.jpg: three layers of river stones on sand. Colours here are linear light.

#include "noise.glsl"

const vec3 TO_SUN = vec3(-0.38, 0.54, 0.75);
const vec3 MINERALS[10] = vec3[](
    vec3(0.46, 0.44, 0.40), vec3(0.15, 0.19, 0.23), vec3(0.56, 0.42, 0.26), vec3(0.40, 0.18, 0.10),
    vec3(0.70, 0.65, 0.55), vec3(0.22, 0.29, 0.27), vec3(0.52, 0.31, 0.13), vec3(0.08, 0.09, 0.11),
    vec3(0.30, 0.35, 0.40), vec3(0.42, 0.33, 0.27));

vec2 centre_of(vec2 cell, int layer) {
    return cell + 0.5 + 0.8 * (random(cell, layer).xy - 0.5);
}

// How far inside its stone `at` is. A stone is an ellipse, worn down where neighbours press on it.
float inside(vec2 at, vec2 cell, int layer) {
    vec2 centre = centre_of(cell, layer);
    vec4 shape = random(cell, layer + 10);
    vec2 axis = vec2(cos(shape.x * 3.14), sin(shape.x * 3.14)), offset = at - centre;
    vec2 along = vec2(dot(offset, axis), dot(offset, vec2(-axis.y, axis.x)) * (1.1 + 0.45 * shape.y));
    float sum = exp(-9.0 * (0.58 + 0.35 * shape.z - length(along)));
    for (int i = 0; i < 25; i++) {
        vec2 other = centre_of(cell + vec2(i % 5 - 2, i / 5 - 2), layer);
        if (i != 12) sum += exp(-9.0 * (0.035 + dot(0.5 * (centre + other) - at, normalize(other - centre))));
    }
    return -log(sum) / 9.0 - 0.035;
}

vec2 nearest_cell(vec2 at, int layer) {
    vec2 best = floor(at);
    for (int i = 0; i < 9; i++) {
        vec2 cell = floor(at) + vec2(i % 3 - 1, i / 3 - 1);
        if (distance(at, centre_of(cell, layer)) < distance(at, centre_of(best, layer))) best = cell;
    }
    return best;
}

vec3 stone(vec2 at, vec2 cell, int layer, float depth) {
    float peak = max(inside(centre_of(cell, layer), cell, layer), 0.05) * 1.35;
    float rim = 1.0 - clamp(depth / peak, 0.004, 1.0);
    vec2 inwards = vec2(inside(at + vec2(0.02, 0), cell, layer) - inside(at - vec2(0.02, 0), cell, layer),
                        inside(at + vec2(0, 0.02), cell, layer) - inside(at - vec2(0, 0.02), cell, layer)) / 0.04;
    vec4 kind = random(cell, layer + 20);
    vec2 own = at - centre_of(cell, layer);
    vec4 grain = rough_noise(own * 22.0 + kind.xy * 90.0), blotch = rough_noise(own * 3.0 + kind.zw * 90.0);
    vec3 normal = normalize(vec3(-inwards * 0.9 * pow(rim, 2.5) / sqrt(1.0 - pow(rim, 2.5) * 0.96) + 0.07 * grain.zw + 0.1 * blotch.zw, 1.0));

    vec3 color = MINERALS[int(kind.x * 10.0)] * (0.85 + 0.4 * kind.y);
    color *= 1.0 + 0.3 * blotch.x + vec3(0.1, 0.0, -0.1) * blotch.y + (0.12 + 0.6 * kind.z * kind.z * kind.z) * grain.x;
    float across = dot(own, vec2(cos(kind.y * 40.0), sin(kind.y * 40.0))) + 0.035 * blotch.y + 0.16 * rim * rim - 0.08;
    if (kind.w > 0.84) color = mix(color, vec3(0.75, 0.72, 0.65), 0.8 - 0.8 * smoothstep(0.004, 0.022, abs(across) + 0.01 * grain.y));
    if (kind.w < 0.2) color *= 1.0 + 0.09 * sin(across * 55.0 + 2.0 * blotch.x);

    vec3 light = vec3(1.05, 0.98, 0.86) * max(dot(normal, TO_SUN), 0.0) + vec3(0.24, 0.32, 0.36) * normal.z;
    float sheen = pow(max(dot(normal, normalize(TO_SUN + vec3(0, 0, 1))), 0.0), 30.0);
    return color * light * (1.0 - 0.4 * pow(rim, 8.0)) + 0.06 * sheen;
}

vec3 bed(vec2 place) {
    vec3 color = vec3(0.5, 0.42, 0.29) * (1.0 + 0.6 * rough_noise(place * 380.0).x);
    for (int layer = 1; layer <= 3; layer++) {
        float stones = layer == 1 ? 26.0 : layer == 2 ? 11.5 : 5.6;
        vec2 at = mat2(0.87, 0.5, -0.5, 0.87) * place * stones;
        at = transpose(mat2(0.87, 0.5, -0.5, 0.87)) * (at + 0.3 * noise(at * 0.45).xy);
        // Which stones are left out, so that the layer below shows.
        float gaps = layer == 3 ? 0.1 : 0.04;
        float shade = 1.0;
        for (int i = 0; i < 4; i++) {
            vec2 towards_sun = at + TO_SUN.xy * 0.06 * float(i), cell = nearest_cell(towards_sun, layer);
            if (random(cell, layer).z > gaps) shade *= 1.0 - 0.27 * smoothstep(-0.1, 0.04, inside(towards_sun, cell, layer));
        }
        color *= pow(vec3(shade), vec3(1.1, 0.92, 0.86));
        vec2 cell = nearest_cell(at, layer);
        float depth = inside(at, cell, layer);
        if (depth > 0.0 && random(cell, layer).z > gaps) color = stone(at, cell, layer, depth);
    }
    return color;
}

void mainImage(out vec4 color, in vec2 pixel) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) sum += bed((pixel + 0.5 * vec2(i % 2, i / 2)) / iResolution.y);
    // Under a hand's depth of water.
    vec3 linear = sum / 4.0 * vec3(0.56, 0.76, 0.8) + vec3(0.003, 0.022, 0.028);
    color = vec4(pow(max(linear, 0.0), vec3(1.0 / 2.2)), 1.0);
}
