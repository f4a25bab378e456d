//go:build (amd64 || arm64) && !purego

package kernel

import "math"

// geluConstants are read by the assembly, in this order.
//
// GELU(x) is max(x, 0) - |x|/2 · erfc(|x|/√2), and erfc(z) is within 3e-7 of 1/p(z)¹⁶, where p is the
// polynomial of formula 7.1.28 in Abramowitz and Stegun's Handbook of Mathematical Functions.
// The coefficients here include the powers of √2.
//
//nolint:unused // the linter does not read assembly
var geluConstants = [...]float32{
	0.0000430638 / 8, // of |x|⁶
	0.0002765672 / (4 * math.Sqrt2),
	0.0001520143 / 4,
	0.0092705272 / (2 * math.Sqrt2),
	0.0422820123 / 2,
	0.0705230784 / math.Sqrt2,
	1,   // of |x|⁰
	10,  // the limit on |x|, so that p¹⁶ does not overflow
	0.5, // the factor of |x|
}

// softmaxConstants are read by the assembly, in this order.
//
// eˣ is 2ⁿ·2ᶠ, where n is the whole number nearest to x·log₂e, and f is the rest. 2ᶠ comes
// from its Taylor series, to within 2e-7, and n is then added to the exponent's bits.
//
//nolint:unused // the linter does not read assembly
var softmaxConstants = [...]float32{
	math.Ln2 * math.Ln2 * math.Ln2 * math.Ln2 * math.Ln2 * math.Ln2 / 720, // of f⁶
	math.Ln2 * math.Ln2 * math.Ln2 * math.Ln2 * math.Ln2 / 120,
	math.Ln2 * math.Ln2 * math.Ln2 * math.Ln2 / 24,
	math.Ln2 * math.Ln2 * math.Ln2 / 6,
	math.Ln2 * math.Ln2 / 2,
	math.Ln2,
	1, // of f⁰
	minExponent,
	3 << 22, // adding this rounds to a whole number, and leaves that in the low bits
	math.Log2E,
}
