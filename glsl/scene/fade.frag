#version 330 core
// The cross-fade from one scene to the next.

uniform sampler2D leaving, scene;
uniform float blend;

out vec4 frag_color;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    frag_color = mix(texelFetch(leaving, pixel, 0), texelFetch(scene, pixel, 0), smoothstep(0.0, 1.0, blend));
}
