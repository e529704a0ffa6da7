#version 330 core
// Adds the light of one triangle to the bed.

uniform sampler2D focus;

in vec2 entry;

out vec4 added;

const float RANGE = 16.0;

void main() {
    vec2 light = textureLod(focus, entry, 0.0).xy;
    // A fold has three layers, and would start with a step that the pixels break into beads. At
    // its edge the layer that is turned over takes light away instead, so the sum has no step.
    added = vec4(RANGE * light.x * (determinant(mat2(dFdx(entry), dFdy(entry))) > 0.0 ? 1.0 : mix(-1.0, 1.45, light.y)));
}
