// The classic two-buffer ripple, as a slow, thick, oily liquid.

#pragma parameter atten "Persistence" 0.986 0.8 0.999 0.001
#pragma parameter reach "Wave speed" 0.5 0.01 1.0 0.01
#pragma parameter radius "Drop radius" 0.03 0.002 0.2 0.001
#pragma parameter core "Flat core" 0.0 0.0 0.95 0.01
#pragma parameter strength "Drop strength" 2.0 -10.0 10.0 0.05
uniform float atten, reach;

float spread(float h, float p) {
    return atten * (around(reach) / 2.0 - p);
}
