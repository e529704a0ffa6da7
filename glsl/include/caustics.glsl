// The sunlight on the bed. Its passes run only for a look that calls this.

uniform sampler2D caustic_light; // a third of the light's square root, which 8 bits hold well

// Linear light: 1 under flat water, and on average.
vec3 caustics_at(vec2 position) {
    vec3 root = 3.0 * textureLod(caustic_light, position, 0.0).rgb;
    return root * root;
}
