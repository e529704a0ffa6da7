// One over the faintest slope that the shipped show shader makes anything visible of.

uniform float distortion, light, shading, sky, caustics;

float sensitivity() {
    // An eighth of a pixel at 1080p, and half a level of colour.
    float by_offset = distortion * 1080.0 * 8.0;
    float by_colour = light * (3.0 * shading + 2.0 * sky + 6.0 * caustics) * 255.0;
    return max(max(by_offset, by_colour), 100.0);
}
