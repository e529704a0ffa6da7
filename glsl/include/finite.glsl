// `value`, with 0 for each part that is infinite or not a number. Compared as bits, since drivers
// differ in how they compare a NaN.
vec4 oilwave_finite(vec4 value) {
    uvec4 bits = floatBitsToUint(value);
    return uintBitsToFloat(bits * uvec4(lessThan(bits & 0x7fffffffu, uvec4(0x7f800000u))));
}
