// Rippled sand, which shifts very slowly. A scene in Shadertoy's convention: edit it while it runs.

#pragma parameter ridges "Ridges" 11.0 2.0 40.0 0.5
#pragma color sand "Sand" #c9b48a

const float TAU = 6.2831853;

// From -1 in a furrow to 1 on a ridge. A few long waves make the ridges wander.
float relief(vec2 place) {
    // A whole number of turns in an hour, since iTime starts again then.
    float shift = TAU * iTime / 60.0;
    float wander = sin(5.3 * place.x + 2.1 * place.y + shift) + 0.6 * sin(11.0 * place.x - 7.7 * place.y) + 0.3 * sin(19.0 * place.x + 13.0 * place.y);
    return sin(TAU * ridges * (place.y + 0.3 * place.x) + 1.7 * wander);
}

// From -0.5 to 0.5, and another for each grain.
float grain(vec2 place) {
    uvec2 cell = uvec2(place * 700.0);
    uint bits = cell.x * 374761393u + cell.y * 668265263u;
    return float(((bits ^ (bits >> 13)) * 1274126177u) >> 24) / 255.0 - 0.5;
}

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 place = pixel / min(iResolution.x, iResolution.y);
    float height = relief(place);
    // The side of a ridge that faces the top of the picture is lit.
    float slope = (height - relief(place + vec2(0.0, 0.1 / ridges))) * 1.6;
    color = vec4(sand * (0.86 + 0.09 * slope + 0.04 * height + 0.13 * grain(place)), 1.0);
}
