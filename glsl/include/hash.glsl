// Mixes the bits of a number, so that neighbours give unrelated results.
uint oilwave_hash(uint bits) {
    bits = (bits ^ (bits >> 16) ^ 0x9e3779b9u) * 0x7feb352du;
    bits = (bits ^ (bits >> 15)) * 0x846ca68bu;
    return bits ^ (bits >> 16);
}

// From 0 up to 1.
float oilwave_fraction(uint bits) {
    return float(bits >> 8) / 16777216.0;
}

uint oilwave_dice = 0u;

float oilwave_random() {
    oilwave_dice = oilwave_hash(oilwave_dice);
    return oilwave_fraction(oilwave_dice);
}
