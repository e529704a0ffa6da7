#version 330 core
uniform sampler2D heights, scene, light;
uniform vec2 cell;
in vec2 uv;
out vec4 color;

float height(vec2 cells_away) {
    return texture(heights, uv + cells_away * cell).r;
}

void main() {
#if defined(SPREAD)
    const float REACH = 0.48;
    vec2 own = texture(heights, uv).rg;
    float sum = height(vec2(-REACH, 0)) + height(vec2(REACH, 0)) + height(vec2(0, -REACH)) + height(vec2(0, REACH));
    color = vec4(0.962 * (sum / 2.0 - own.g), own.r, 0.0, 0.0);
#elif defined(CLICK)
    color = vec4(0.962 * (1.0 - smoothstep(0.0, 1.0, length(uv))), 0.0, 0.0, 0.0);
#elif defined(MESH)
    color = vec4(abs(determinant(mat2(dFdx(uv), dFdy(uv)))) / (cell.x * cell.y));
#elif defined(SHOW) || defined(LIT)
    vec3 normal = normalize(vec3(height(vec2(1, 0)) - height(vec2(-1, 0)), height(vec2(0, 1)) - height(vec2(0, -1)), 1.0));
    color = texture(scene, uv + normal.xy * 0.35 * cell / cell.y);
#ifdef LIT
    color *= 0.4 + 2.4 * texture(light, uv + normal.xy * 0.35 * cell / cell.y).r;
#endif
#endif
}
