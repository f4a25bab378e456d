//go:build !purego

#include "textflag.h"

// See approximate.go for the formulas and their constants.

// Go's assembler lacks these instructions on four float32 values, so they are encoded here.
// They take the numbers of registers, in Go's order: SUB4(m, n, d) sets Vd to Vn - Vm.
#define ENCODE(code, m, n, d) WORD $(code | (m)<<16 | (n)<<5 | (d))
#define ADD4(m, n, d) ENCODE(0x4E20D400, m, n, d)
#define SUB4(m, n, d) ENCODE(0x4EA0D400, m, n, d)
#define MUL4(m, n, d) ENCODE(0x6E20DC00, m, n, d)
#define DIV4(m, n, d) ENCODE(0x6E20FC00, m, n, d)
#define MAX4(m, n, d) ENCODE(0x4E20F400, m, n, d)
#define MIN4(m, n, d) ENCODE(0x4EA0F400, m, n, d)
#define ABS4(n, d)    ENCODE(0x4EA0F800, 0, n, d)
#define SQRT4(n, d)   ENCODE(0x6EA1F800, 0, n, d)

// ROWWISE applies one of those to each of a row's four vectors, which are in consecutive registers.
#define ROWWISE(DO, m, n, d) DO(m, n, d); DO(m+1, n+1, d+1); DO(m+2, n+2, d+2); DO(m+3, n+3, d+3)

// BY_ONE does the same, with one register m for all four.
#define BY_ONE(DO, m, n, d) DO(m, n, d); DO(m, n+1, d+1); DO(m, n+2, d+2); DO(m, n+3, d+3)

#define ZERO(a, b, c, d) VMOVI $0, a.B16; VMOVI $0, b.B16; VMOVI $0, c.B16; VMOVI $0, d.B16

// HORNER sets out to in·x + coefficient.
#define HORNER(in, x, coefficient, out) VMOV coefficient.B16, out.B16; VFMLA in.S4, x.S4, out.S4

// POLYNOMIAL sets p to the polynomial in x whose coefficients are in V20-V26, highest power first.
// It overwrites V31.
#define POLYNOMIAL(x, p) \
	HORNER(V20, x, V21, V31); \
	HORNER(V31, x, V22, p);   \
	HORNER(p, x, V23, V31);   \
	HORNER(V31, x, V24, p);   \
	HORNER(p, x, V25, V31);   \
	HORNER(V31, x, V26, p)

// CONSTANTS loads the seven coefficients at R5 into V20-V26, and the two values after them into V27 and V28.
#define CONSTANTS \
	VLD4R.P 16(R5), [V20.S4, V21.S4, V22.S4, V23.S4]; \
	VLD4R.P 16(R5), [V24.S4, V25.S4, V26.S4, V27.S4]; \
	VLD1R.P 4(R5), [V28.S4]

// FIRST_ROW and NEXT_ROW move R3 over the R1 rows that begin at R0, and are R2 bytes apart.
#define FIRST_ROW MOVD R0, R3; MOVD R1, R4
#define NEXT_ROW(loop) ADD R2, R3; SUB $1, R4; CBNZ R4, loop

#define LOAD_ROW  VLD1 (R3), [V0.S4, V1.S4, V2.S4, V3.S4]
#define STORE_ROW VST1 [V0.S4, V1.S4, V2.S4, V3.S4], (R3)

// GELU replaces the vector x, whose number is n. V29 is 0.
#define GELU(x, n) \
	ABS4(n, 4);         \
	MIN4(27, 4, 4);     \
	POLYNOMIAL(V4, V5); \
	MUL4(5, 5, 5);      \
	MUL4(5, 5, 5);      \
	MUL4(5, 5, 5);      \
	MUL4(5, 5, 5);      \
	DIV4(5, 4, 4);      \
	MAX4(29, n, n);     \
	VFMLS V28.S4, V4.S4, x.S4

// func geluNEON(values []float32)
TEXT ·geluNEON(SB), NOSPLIT, $0-24
	MOVD  values_base+0(FP), R3
	MOVD  values_len+8(FP), R4
	MOVD  $·geluConstants(SB), R5
	CONSTANTS
	VMOVI $0, V29.B16

loop:
	LOAD_ROW
	GELU(V0, 0)
	GELU(V1, 1)
	GELU(V2, 2)
	GELU(V3, 3)
	STORE_ROW
	ADD  $64, R3
	SUBS $16, R4
	BGT  loop
	RET

// POWER sets f to 2^(f + n), where the whole number n is in the low bits of rounded.
#define POWER(f, rounded) \
	POLYNOMIAL(f, V30);               \
	VSHL $23, rounded.S4, rounded.S4; \
	VADD rounded.S4, V30.S4, f.S4

// func softmaxNEON(data []float32, rows, stride int, scale float32)
TEXT ·softmaxNEON(SB), NOSPLIT, $0-44
	MOVD  data_base+0(FP), R0
	MOVD  rows+24(FP), R1
	MOVD  stride+32(FP), R2
	LSL   $2, R2
	MOVD  $·softmaxConstants(SB), R5
	CONSTANTS
	FMOVS scale+40(FP), F0
	FMOVS (R5), F1
	FMULS F1, F0
	VDUP  V0.S[0], V29.S4 // scale·log₂e

	// The greatest values are in V4-V7, and the sums in V8-V11.
	VLD1 (R0), [V4.S4, V5.S4, V6.S4, V7.S4]
	ZERO(V8, V9, V10, V11)
	FIRST_ROW

greatest:
	LOAD_ROW
	ROWWISE(MAX4, 0, 4, 4)
	NEXT_ROW(greatest)

	FIRST_ROW

powers:
	LOAD_ROW
	ROWWISE(SUB4, 4, 0, 0)
	BY_ONE(MUL4, 29, 0, 0)
	BY_ONE(MAX4, 27, 0, 0)
	BY_ONE(ADD4, 28, 0, 12)
	BY_ONE(SUB4, 28, 12, 16) // n
	ROWWISE(SUB4, 16, 0, 0)  // f
	POWER(V0, V12)
	POWER(V1, V13)
	POWER(V2, V14)
	POWER(V3, V15)
	STORE_ROW
	ROWWISE(ADD4, 0, 8, 8)
	NEXT_ROW(powers)

	DIV4(8, 26, 8) // V26 is 1
	DIV4(9, 26, 9)
	DIV4(10, 26, 10)
	DIV4(11, 26, 11)
	FIRST_ROW

divide:
	LOAD_ROW
	ROWWISE(MUL4, 8, 0, 0)
	STORE_ROW
	NEXT_ROW(divide)
	RET

// INVERSE_DEVIATION turns a sum of squares into 1/√(sum/V20 + V21). V22 is 1.
#define INVERSE_DEVIATION(sum) \
	DIV4(20, sum, sum); \
	ADD4(21, sum, sum); \
	SQRT4(sum, sum);    \
	DIV4(sum, 22, sum)

// func layerNormNEON(data []float32, stride int, gain, bias []float32, epsilon float32)
TEXT ·layerNormNEON(SB), NOSPLIT, $0-84
	MOVD   data_base+0(FP), R0
	MOVD   stride+24(FP), R2
	LSL    $2, R2
	MOVD   gain_base+32(FP), R5
	MOVD   gain_len+40(FP), R1
	MOVD   bias_base+56(FP), R6
	SCVTFS R1, F20
	VDUP   V20.S[0], V20.S4
	FMOVS  epsilon+80(FP), F21
	VDUP   V21.S[0], V21.S4
	FMOVS  $1.0, F22
	VDUP   V22.S[0], V22.S4

	// The means are in V4-V7, and the sums of squares in V8-V11.
	ZERO(V4, V5, V6, V7)
	ZERO(V8, V9, V10, V11)
	FIRST_ROW

sum:
	LOAD_ROW
	ROWWISE(ADD4, 0, 4, 4)
	NEXT_ROW(sum)

	BY_ONE(DIV4, 20, 4, 4)
	FIRST_ROW

squares:
	LOAD_ROW
	ROWWISE(SUB4, 4, 0, 0)
	VFMLA V0.S4, V0.S4, V8.S4
	VFMLA V1.S4, V1.S4, V9.S4
	VFMLA V2.S4, V2.S4, V10.S4
	VFMLA V3.S4, V3.S4, V11.S4
	NEXT_ROW(squares)

	INVERSE_DEVIATION(8)
	INVERSE_DEVIATION(9)
	INVERSE_DEVIATION(10)
	INVERSE_DEVIATION(11)
	FIRST_ROW

normalise:
	LOAD_ROW
	VLD1R.P 4(R5), [V23.S4]
	VLD1R.P 4(R6), [V24.S4]
	ROWWISE(SUB4, 4, 0, 0)
	ROWWISE(MUL4, 8, 0, 0)
	BY_ONE(MUL4, 23, 0, 0)
	BY_ONE(ADD4, 24, 0, 0)
	STORE_ROW
	NEXT_ROW(normalise)
	RET
