#version 330 core
// A scene's overlay, over the water. Its colours are premultiplied.

uniform sampler2D overlay;
uniform vec2 corner; // where it starts, in pixels
uniform float opacity;

out vec4 frag_color;

void main() {
    frag_color = opacity * texelFetch(overlay, ivec2(gl_FragCoord.xy - corner), 0);
}
