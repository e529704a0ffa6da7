// Makes pool.jpg: glass mosaic with a sun set into it. Colours here are linear light.

#include "noise.glsl"

const float ROWS = 27.0;
const float MEDALLION = 9.0; // its radius, in tiles

vec3 glaze(vec4 pick) {
    vec3 color = mix(vec3(0.03, 0.36, 0.56), vec3(0.13, 0.6, 0.68), pick.x);
    if (pick.y > 0.9) color = vec3(0.36, 0.72, 0.76);
    if (pick.y < 0.08) color = vec3(0.015, 0.21, 0.48);
    return color;
}

vec3 mosaic(vec2 place) {
    vec2 at = place * ROWS + 0.5, tile = floor(at), within = at - tile - 0.5, size = vec2(0.5);
    vec4 pick = random(tile, 1);
    vec3 color = glaze(pick);
    vec3 navy = vec3(0.008, 0.06, 0.26) * (0.7 + 0.8 * pick.x), shell = vec3(0.72, 0.82, 0.8) * (0.85 + 0.2 * pick.x);
    if (abs(tile.y) == 11.0 || (abs(tile.y) == 12.0 && mod(tile.x, 2.0) == 0.0)) color = navy;

    float radius = length(place) * ROWS;
    if (radius < MEDALLION) {
        // Rings of smaller tiles, each ring with a multiple of eight.
        float ring = floor(radius / 0.6), count = ring == 0.0 ? 1.0 : 8.0 * ceil(ring * 0.78);
        float turn = (atan(place.y, place.x + 1e-9) / 6.2832 + 1.0) * count + 0.5;
        tile = vec2(mod(floor(turn), count), ring);
        pick = random(tile, 2);
        size = vec2(ring == 0.0 ? 9.0 : 3.1416 * radius / count, 0.3);
        within = 2.0 * size * vec2(ring == 0.0 ? 0.0 : fract(turn) - 0.5, fract(radius / 0.6) - 0.5);
        if (ring == 0.0) within.y = max(within.y, 0.0);
        float off_ray = abs(fract(tile.x / count * 8.0 + 0.5) - 0.5);
        vec3 gold = mix(vec3(0.8, 0.4, 0.05), vec3(0.86, 0.62, 0.14), pick.x);
        color = ring < 4.0 ? gold : ring == 4.0 || ring == 13.0 ? shell * (0.8 + 0.2 * pick.y)
              : ring < 13.0 && off_ray < (12.8 - ring) * 0.062 - 0.03 ? gold : vec3(0.008, 0.09, 0.33) * (0.6 + 0.9 * pick.x);
    }

    vec2 corner = abs(within + 0.025 * (pick.zw - 0.5)) - size + 0.13;
    float depth = 0.085 - length(max(corner, 0.0)) - min(max(corner.x, corner.y), 0.0);
    if (radius >= MEDALLION) depth = min(depth, radius - MEDALLION - 0.045);
    color *= 1.0 + 0.2 * rough_noise(place * 70.0 + pick.zw * 50.0).x;
    color *= 0.72 + 0.28 * smoothstep(0.0, 0.09, depth) + 0.18 * dot(within, pick.zw - 0.5);
    vec3 grout = vec3(0.42, 0.64, 0.68) * (1.0 + 0.15 * noise(place * 700.0).x);
    return depth > 0.0 ? color : grout;
}

void mainImage(out vec4 color, in vec2 pixel) {
    vec3 sum = vec3(0.0);
    vec2 place = (pixel - 0.5 * iResolution.xy) / iResolution.y;
    for (int i = 0; i < 9; i++) sum += mosaic(place + vec2(i % 3 - 1, i / 3 - 1) / 3.0 / iResolution.y);
    float daylight = 0.86 + 0.16 * dot(place, vec2(-0.6, 0.8)) + 0.05 * noise(place * 3.0).x;
    color = vec4(pow(max(sum / 9.0 * daylight, 0.0), vec3(1.0 / 2.2)), 1.0);
}
