// Motion, at a place on the surface. Both have (0, 0) at the bottom left here.

uniform sampler2D change;
uniform vec3 to_camera[3]; // the rows of the perspective from a position to the camera's picture
uniform float threshold;

// Noise, flicker and a shaken camera change the whole picture. This much of the mean is discounted.
const float COMMON = 1.6;

// xy: the place in the camera's picture; z: 1 if that is within the picture.
vec3 in_camera(vec2 place) {
    vec3 at = vec3(place.x, 1.0 - place.y, 1.0) * mat3(to_camera[0], to_camera[1], to_camera[2]);
    at.xy /= max(at.z, 1e-6);
    return vec3(at.x, 1.0 - at.y, at.z > 0.0 && at.xy == clamp(at.xy, 0.0, 1.0));
}

// From 0 to 1.
float motion_at(vec3 seen) {
    float least = threshold + COMMON * textureLod(change, vec2(0.5), 16.0).r;
    return seen.z * smoothstep(least, least + 0.07, textureLod(change, seen.xy, 0.0).r);
}
