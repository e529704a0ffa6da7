#version 330 core
uniform vec2 time_and_aspect;
out vec3 color;

mat2 turn(float angle) {
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

vec3 tumbled(vec3 v, float angle) {
    v.xy *= turn(angle);
    v.yz *= turn(0.7 * angle);
    return v;
}

void main() {
    int face = gl_VertexID / 6, corner = gl_VertexID % 3 + gl_VertexID % 6 / 3;
    vec3 normal = vec3(0.0);
    normal[face % 3] = face < 3 ? 1.0 : -1.0;
    vec3 point = normal + normal.yzx * float(corner % 2 * 2 - 1) + normal.zxy * float(corner / 2 * 2 - 1);

    float time = time_and_aspect.x, place = float(gl_InstanceID) * 6.2832 / 9.0;
    point = 0.42 * tumbled(point, time + place) + vec3(turn(place + 0.3 * time)[0] * 2.2, 0.0);
    point.yz *= turn(0.7);
    float depth = 7.0 - point.z;
    gl_Position = vec4(2.4 * point.x / time_and_aspect.y, 2.4 * point.y + 0.6, depth - 2.0, depth);
    color = (0.62 + 0.38 * cos(place + vec3(0.0, 2.1, 4.2))) * (0.65 + 0.35 * dot(tumbled(normal, time + place), vec3(-0.4, 0.5, 0.77)));
}
