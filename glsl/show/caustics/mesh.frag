#version 330 core
// Adds the light of one triangle to the bed: its brightness, and its flow.

uniform sampler2D focus;

in vec2 entry, flow;

out vec4 added;

void main() {
    vec4 light = textureLod(focus, entry, 0.0);
    // A faint flow has detail between the corners. A strong one has to match the mesh's own bends.
    light.zw = mix(light.zw, flow, clamp(0.1 * dot(flow, flow) - 1.0, 0.0, 1.0));
    // Some drivers get `gl_FrontFacing` wrong when they draw to a texture.
    bool is_face_up = determinant(mat2(dFdx(entry), dFdy(entry))) > 0.0;
    added = vec4(is_face_up ? light.xzw : vec3(light.y, -light.zw), 0.0);
}
