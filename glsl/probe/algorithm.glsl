// For one cell: how many cells away the algorithm reads, or a huge number if flat water moves.
#undef main

void main() {
    probed_main();
    bool stays_flat = (floatBitsToUint(PROBED_OUTPUT.xy) << 1) == uvec2(0u);
    probe_level = exp2(4.0 - 16.0 * probe_random(ivec2(gl_FragCoord.xy), 3).x);
    probed_main();
    // This keeps alive whatever the result depends on.
    float tiny = 1e-30 * clamp(PROBED_OUTPUT.x, -1.0, 1.0);
    PROBED_OUTPUT.xy = vec2(stays_flat ? max(probe_reach.x, probe_reach.y) : 1e6, tiny);
}
