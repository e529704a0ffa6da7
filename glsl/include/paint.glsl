// For painting a thing.

// How soft its outline is, as a share of its square: 0 for the thing itself, and more for its shadow.
float blur = 0.0;

// 1 inside a shape and 0 outside, for a point that is so far `inside` it. The edge is a pixel wide, or `blur`.
float cover_of(float inside) {
    return smoothstep(-1.0, 1.0, inside / (0.7 * fwidth(inside) + blur + 1e-6));
}
