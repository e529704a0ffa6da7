// Close to cos(2 pi turns), for far less.
vec4 waves_of(vec4 turns) {
    vec4 x = 0.25 - abs(turns - round(turns));
    return x * (6.0 - 32.0 * x * x);
}
