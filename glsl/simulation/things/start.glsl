// For a kind that has no `start` of its own.
void start(inout Thing it) {}
