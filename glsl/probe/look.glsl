// For one pixel, with waves of a random height: whether they show, and how far away the look reads.
#undef main

#ifndef FAINT_SLOPE
#define FAINT_SLOPE 0.0
#endif
#ifndef GENTLE_SLOPE
#define GENTLE_SLOPE 0.06
#endif
#ifndef SMOOTH_WAVES
#define SMOOTH_WAVES 0
#endif

void main() {
    // A global variable is set once, and would keep its flat water.
    if (probe_has_read) discard;
    probed_main();
    vec4 calm = vec4(PROBED_OUTPUT);
    vec2 calm_reach = probe_reach;
    // The same for the four pixels that share their derivatives.
    probe_level = exp2(-26.0 * probe_random(ivec2(gl_FragCoord.xy) / 2, 3).x);
    probed_main();
    bool shows = !all(lessThan(abs(PROBED_OUTPUT - calm), vec4(0.5 / 255.0)));
    // This keeps alive whatever the colour depends on.
    float tiny = 1e-30 * clamp(dot(PROBED_OUTPUT, vec4(1.0)), 0.0, 1.0);
    PROBED_OUTPUT = gl_FragCoord.y < 1.0
        ? vec4(FAINT_SLOPE, SMOOTH_WAVES, GENTLE_SLOPE, 0.0)
        : vec4(shows ? probe_level : 2.0, max(probe_reach.x, probe_reach.y) + tiny, calm_reach);
}
