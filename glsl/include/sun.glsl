// The direction on the surface of a sun that stands `degrees` clockwise from the top.
vec2 sun_direction(float degrees) {
    return vec2(sin(radians(degrees)), -cos(radians(degrees)));
}
