#version 330 core
// The cross-fade from the water that is leaving to the one that takes its place.

uniform sampler2D leaving, scene;
uniform float blend;

in vec2 position;

out vec4 frag_color;

void main() {
    frag_color = mix(texture(leaving, position), texture(scene, position), smoothstep(0.0, 1.0, blend));
}
