#version 330 core
uniform sampler2D velocity, other;
uniform vec2 cell;
uniform vec4 finger; // its position, and its velocity in cells
in vec2 uv;
out vec4 color;

#define LEFT(it) texture(it, uv - vec2(cell.x, 0.0))
#define RIGHT(it) texture(it, uv + vec2(cell.x, 0.0))
#define DOWN(it) texture(it, uv - vec2(0.0, cell.y))
#define UP(it) texture(it, uv + vec2(0.0, cell.y))

void main() {
    vec2 own = texture(velocity, uv).xy;
#if defined(SPLAT)
    vec2 away = (uv - finger.xy) / cell;
    color = vec4(mix(own, finger.zw, 0.45 * exp(-dot(away, away) / 12.25)), 0.0, 0.0);
#elif defined(CURL)
    color = vec4(0.5 * (RIGHT(velocity).y - LEFT(velocity).y - UP(velocity).x + DOWN(velocity).x));
#elif defined(CONFINE)
    vec2 turned = vec2(abs(UP(other).x) - abs(DOWN(other).x), abs(LEFT(other).x) - abs(RIGHT(other).x));
    color = vec4(own + 0.02 * texture(other, uv).x * turned / (length(turned) + 1e-4), 0.0, 0.0);
#elif defined(DIVERGENCE)
    // At a border, the water beyond runs the opposite way.
    vec2 before = mix(vec2(LEFT(velocity).x, DOWN(velocity).y), -own, lessThan(uv, cell));
    vec2 after = mix(vec2(RIGHT(velocity).x, UP(velocity).y), -own, greaterThan(uv, 1.0 - cell));
    color = vec4(dot(after - before, vec2(0.5)));
#elif defined(FADE)
    color = vec4(0.8 * own.x);
#elif defined(JACOBI)
    color = vec4(0.25 * (LEFT(velocity).x + RIGHT(velocity).x + DOWN(velocity).x + UP(velocity).x - texture(other, uv).x));
#elif defined(PROJECT)
    color = vec4(own - 0.5 * vec2(RIGHT(other).x - LEFT(other).x, UP(other).x - DOWN(other).x), 0.0, 0.0);
#else
    color = 0.988 * texture(other, uv - own * cell);
#endif
}
