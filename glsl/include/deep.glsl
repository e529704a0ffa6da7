// The long-range term of deep water. Its passes run only for an algorithm that calls this.

uniform sampler2D oilwave_deep;

// A probe puts flat water in its place.
#ifndef oilwave_read_deep
#define oilwave_read_deep() texelFetch(oilwave_deep, ivec2(gl_FragCoord.xy), 0).rg
#endif

// This cell's height, with each wave in it weighed by its wavenumber k, and by k^3. k is in radians
// for each cell. From 8 to 128 cells that is right within 2%; neither is ever over 4.61 and 24.6.
vec2 deep_water() {
    return oilwave_read_deep();
}
