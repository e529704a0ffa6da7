// One over the faintest slope that the shipped show shader makes anything visible of.

uniform float distortion, light, shading, sky, caustics;

float sensitivity() {
    // A sixth of a pixel at 1080p, and less than a level of colour.
    float by_offset = distortion * 1080.0 * 6.0;
#ifdef LIGHT_IS_ZERO
    float by_colour = 0.0;
#else
    float by_colour = light * (3.0 * shading + 1.0 * sky + 4.0 * caustics) * 255.0;
#endif
    return max(max(by_offset, by_colour), 100.0);
}
