// From 0 to 1, and another at each call. In `start` and `move` they differ from step to step. In `paint`
// a thing gets the same ones in every frame.
float random() {
    return oilwave_random();
}
