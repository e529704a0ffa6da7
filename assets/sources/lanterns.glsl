// Strings of paper lanterns under a night sky, seen from below. It is drawn once, into skies/lanterns.jpg.

const vec3 COLORS[4] = vec3[](vec3(1.0, 0.62, 0.22), vec3(1.0, 0.3, 0.14), vec3(1.0, 0.82, 0.46), vec3(1.0, 0.5, 0.16));

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 place = pixel / iResolution.y;
    vec3 light = mix(vec3(0.02, 0.04, 0.1), vec3(0.07, 0.12, 0.24), place.y);
    for (int string = 0; string < 3; string++) {
        for (int i = 0; i < 7; i++) {
            // Each string sags, and runs at its own slant.
            float along = (float(i) + 0.3 + 0.37 * float(string)) / 7.3, row = float(string) - 1.0;
            vec2 middle = vec2(1.78 * along, 0.58 + 0.3 * row + (0.25 - 0.3 * row) * (along - 0.5) - 0.5 * along * (1.0 - along));
            float radius = 0.024 + 0.008 * sin(2.4 * float(i + 7 * string)), away = distance(place, middle) / radius;
            vec3 paper = COLORS[(i + 3 * string) % 4];
            light += 0.25 * paper / (1.0 + away * away);
            light = mix(light, paper + 0.35 * max(1.0 - 2.0 * away * away, 0.0), 1.0 - smoothstep(0.9, 1.05, away));
        }
    }
    color = vec4(light, 1.0);
}
