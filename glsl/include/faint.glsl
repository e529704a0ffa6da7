// One over the faintest slope that the shipped show shader makes anything visible of.

uniform float distortion, light, shading, sky, caustics;

float sensitivity() {
    // A sixth of a pixel at 1080p, and less than a level of colour.
    float by_offset = abs(distortion) * 1080.0 * 6.0;
#ifdef LIGHT_IS_ZERO
    float by_colour = 0.0;
#else
    float by_colour = abs(light) * dot(abs(vec3(shading, sky, caustics)), vec3(3.0, 1.0, 4.0)) * 255.0;
#endif
    return max(max(by_offset, by_colour), 100.0);
}
