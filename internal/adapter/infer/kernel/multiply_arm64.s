//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// A tile is 6 rows by 4 vectors. Its sums are in V0-V23, and a row of b is in V24-V27.

#define TILE     R0
#define A_STRIDE R1 // in bytes
#define AT       R2 // the present row of b, and later of c
#define STRIDE   R3 // of b, and later of c, in bytes
#define COUNT    R4
#define BIAS     R5
#define AHEAD    R6 // the row of b that is prefetched

// EACH_ROW applies a macro to each row's number, its pointer into a, a register for its value, and its sums.
#define EACH_ROW(DO) \
	DO(0, R8, V28, V0, V1, V2, V3);      \
	DO(1, R9, V29, V4, V5, V6, V7);      \
	DO(2, R10, V30, V8, V9, V10, V11);   \
	DO(3, R11, V31, V12, V13, V14, V15); \
	DO(4, R12, V28, V16, V17, V18, V19); \
	DO(5, R13, V29, V20, V21, V22, V23)

// START finds a row of a, whose address is in AT, and sets the row's sums to its bias.
#define START(row, a, value, s0, s1, s2, s3) \
	MOVD    (tile_aRows+8*row)(TILE), a; \
	ADD     a<<2, AT, a;                 \
	VLD1R.P 4(BIAS), [s0.S4];            \
	VMOV    s0.B16, s1.B16;              \
	VMOV    s0.B16, s2.B16;              \
	VMOV    s0.B16, s3.B16

// ACCUMULATE adds factor times V24-V27 to a row's sums.
#define ACCUMULATE(factor, s0, s1, s2, s3) \
	VFMLA V24.S4, factor.S4, s0.S4; \
	VFMLA V25.S4, factor.S4, s1.S4; \
	VFMLA V26.S4, factor.S4, s2.S4; \
	VFMLA V27.S4, factor.S4, s3.S4

// FMA adds the next value of a, times a row of b, to a row's sums.
#define FMA(row, a, value, s0, s1, s2, s3) \
	VLD1R (a), [value.S4]; \
	ADD   A_STRIDE, a;     \
	ACCUMULATE(value, s0, s1, s2, s3)

// STORE stores a row, and returns after the last one.
#define STORE(row, a, value, s0, s1, s2, s3) \
	VST1 [s0.S4, s1.S4, s2.S4, s3.S4], (AT); \
	ADD  STRIDE, AT;                         \
	SUB  $1, COUNT;                          \
	CBZ  COUNT, done

// ADD_AND_STORE first adds what c holds. V28 is 1.
#define ADD_AND_STORE(row, a, value, s0, s1, s2, s3) \
	VLD1 (AT), [V24.S4, V25.S4, V26.S4, V27.S4]; \
	ACCUMULATE(V28, s0, s1, s2, s3);             \
	STORE(row, a, value, s0, s1, s2, s3)

// func multiplyNEON(t *tile)
TEXT ·multiplyNEON(SB), NOSPLIT, $0-8
	MOVD t+0(FP), TILE
	MOVD tile_a(TILE), AT
	ADD  $tile_bias, TILE, BIAS
	EACH_ROW(START)

	MOVD tile_aStride(TILE), A_STRIDE
	LSL  $2, A_STRIDE
	MOVD tile_b(TILE), AT
	MOVD tile_bStride(TILE), STRIDE
	LSL  $2, STRIDE
	MOVD tile_depth(TILE), COUNT

loop:
	VLD1 (AT), [V24.S4, V25.S4, V26.S4, V27.S4]
	ADD  STRIDE<<3, AT, AHEAD
	PRFM (AHEAD), PLDL1KEEP
	ADD  STRIDE, AT
	EACH_ROW(FMA)
	SUB  $1, COUNT
	CBNZ COUNT, loop

	MOVD  tile_c(TILE), AT
	MOVD  tile_cStride(TILE), STRIDE
	LSL   $2, STRIDE
	MOVD  tile_rows(TILE), COUNT
	MOVBU tile_add(TILE), R7
	CBNZ  R7, add
	EACH_ROW(STORE)

add:
	FMOVS $1.0, F28
	VDUP  V28.S[0], V28.S4
	EACH_ROW(ADD_AND_STORE)

done:
	RET
