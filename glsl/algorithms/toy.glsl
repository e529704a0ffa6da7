// The Shadertoy ripple: quick, crisp and long-lived.

#pragma parameter atten "Persistence" 0.993 0.8 0.999 0.001
#pragma parameter reach "Wave speed" 1.0 0.01 1.0 0.01
#pragma parameter radius "Drop radius" 0.028 0.002 0.2 0.001
#pragma parameter core "Flat core" 0.0 0.0 0.95 0.01
#pragma parameter strength "Drop strength" -2.0 -10.0 10.0 0.05
uniform float atten, reach;

// Its source keeps heights around 1/2:  h' = atten/2 * ((S - 2) - 2 (p - 1/2)) + 1/2.
// Ours rest at 0, where the halves cancel and faint waves keep their precision.
float spread(float h, float p) {
    return 0.5 * atten * (around(reach) - 2.0 * p);
}
