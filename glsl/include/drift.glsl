// How a light thing that floats is moved. It keeps its velocity as lengths in a step, and its spin in own.w.

#include "flow.glsl"

// The share of the water's speed and spin that it takes up in a step.
const float DRIFT_GRIP = 0.12;
// The speeds at which it slides down a wave, and keeps off a shore.
const float DRIFT_SLIDING = 0.0016, DRIFT_OFFSHORE = 0.0006;
// It parts this fast before someone, from this far off.
const float DRIFT_PARTING = 0.014, DRIFT_ROOM = 0.115;
// Each makes this slowly for a place of its own, in one of so many rafts. So they never end up in one heap.
const float DRIFT_HOMING = 0.00016, DRIFT_RAFTS = 29.0;

// `spin` scales how much it turns.
void drift(inout Thing it, float spin) {
    vec2 x = vec2(0.012, 0.0) * per_length, y = vec2(0.0, 0.012) * per_length;
    float eddy = dot(vec2(flow_at(it.position + x).y - flow_at(it.position - x).y,
                          flow_at(it.position - y).x - flow_at(it.position + y).x), extent.yx) / 0.048;

    vec2 normal = normal_at(it.position), shore = to_shore(it.position);
    vec2 raft = fract(0.5 + floor(it.seed * DRIFT_RAFTS) * vec2(0.7549, 0.5698));
    vec2 home = (raft - it.position) * extent + (0.1 + 0.0001 * float(thing_count())) * (fract(it.seed * vec2(91.7, 733.1)) - 0.5);
    vec2 wanted = flow_at(it.position) * extent - DRIFT_SLIDING * normal + DRIFT_HOMING * home / (length(home) + 0.1);
    wanted -= DRIFT_OFFSHORE * normalize(shore) * max(1.0 - length(shore) / (0.02 + 0.6 * it.size), 0.0);
    for (int i = 0; i < person_count(); i++) {
        Person person = person_at(i);
        vec2 away = (it.position - person.position) * extent;
        float near = max(1.0 - length(away) / (DRIFT_ROOM + 0.4 * it.size), 0.0) * pow(max(person.presence, 1e-3), 8.0);
        wanted += DRIFT_PARTING * near * near * away / (length(away) + 1e-4);
    }
    it.velocity = mix(it.velocity, wanted, DRIFT_GRIP);
    it.position += it.velocity * per_length;

    // No shape is even, so waves turn it too, and it is never quite still.
    float askew = 0.05 * dot(normal, vec2(cos(it.angle), sin(it.angle))) + 0.003 * (it.seed - 0.5);
    it.own.w = mix(it.own.w, eddy + askew, DRIFT_GRIP);
    it.angle += spin * it.own.w;
}
