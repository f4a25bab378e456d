//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// A tile is 8 rows by 1, 2 or 3 vectors. Its sums are in Z0-Z23, and a row of b is in Z24-Z26.

#define TILE     DI
#define A_OFFSET AX // of the present column, in bytes
#define A_STRIDE BX
#define AT       SI // the present row of b, and later of c
#define STRIDE   DX // of b, and later of c, in bytes
#define COUNT    CX

// EACH_ROW applies a macro to each row's number, its pointer into a, and its sums.
#define EACH_ROW(DO) \
	DO(0, R8, Z0, Z1, Z2);     \
	DO(1, R9, Z3, Z4, Z5);     \
	DO(2, R10, Z6, Z7, Z8);    \
	DO(3, R11, Z9, Z10, Z11);  \
	DO(4, R12, Z12, Z13, Z14); \
	DO(5, R13, Z15, Z16, Z17); \
	DO(6, R14, Z18, Z19, Z20); \
	DO(7, R15, Z21, Z22, Z23)

// START finds a row of a, whose address is in AT, and sets the row's sums to its bias.
#define START(row, a, s0, s1, s2) \
	MOVQ         (tile_aRows+8*row)(TILE), a; \
	LEAQ         (AT)(a*4), a;                \
	VBROADCASTSS (tile_bias+4*row)(TILE), s0; \
	VMOVAPS      s0, s1;                      \
	VMOVAPS      s0, s2

// LOADn reads n vectors of a row of b, and prefetches those of the eighth row from it.
#define LOAD1 VMOVUPS (AT), Z24; PREFETCHT0 (AT)(STRIDE*8)
#define LOAD2 LOAD1; VMOVUPS 64(AT), Z25; PREFETCHT0 64(AT)(STRIDE*8)
#define LOAD3 LOAD2; VMOVUPS 128(AT), Z26; PREFETCHT0 128(AT)(STRIDE*8)

// FMAn adds one value of a, times n vectors of b, to a row's sums.
#define FMA1(row, a, s0, s1, s2) VBROADCASTSS (a)(A_OFFSET*1), Z27; VFMADD231PS Z24, Z27, s0
#define FMA2(row, a, s0, s1, s2) FMA1(row, a, s0, s1, s2); VFMADD231PS Z25, Z27, s1
#define FMA3(row, a, s0, s1, s2) FMA2(row, a, s0, s1, s2); VFMADD231PS Z26, Z27, s2

// SUM is the loop over the columns of a and the rows of b. It ends with AT and COUNT set for the rows of c.
#define SUM(loop, LOAD, FMA) \
	PCALIGN $64;                       \
loop:                                  \
	LOAD;                              \
	EACH_ROW(FMA);                     \
	ADDQ    A_STRIDE, A_OFFSET;        \
	ADDQ    STRIDE, AT;                \
	DECQ    COUNT;                     \
	JNZ     loop;                      \
	MOVQ    tile_c(TILE), AT;          \
	MOVQ    tile_cStride(TILE), STRIDE; \
	SHLQ    $2, STRIDE;                \
	MOVQ    tile_rows(TILE), COUNT

// PUT stores one vector of sums, after adding what c holds if the mask K1 is set.
#define PUT(offset, sum) VADDPS offset(AT), sum, K1, sum; VMOVUPS sum, offset(AT)

#define NEXT_ROW ADDQ STRIDE, AT; DECQ COUNT; JZ done

// STOREn stores n vectors of a row, and returns after the last row.
#define STORE1(row, a, s0, s1, s2) PUT(0, s0); NEXT_ROW
#define STORE2(row, a, s0, s1, s2) PUT(0, s0); PUT(64, s1); NEXT_ROW
#define STORE3(row, a, s0, s1, s2) PUT(0, s0); PUT(64, s1); PUT(128, s2); NEXT_ROW

// func multiplyAVX512(t *tile)
TEXT ·multiplyAVX512(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), TILE
	MOVQ tile_a(TILE), AT
	EACH_ROW(START)

	MOVBLZX tile_add(TILE), AX
	NEGL    AX
	KMOVW   AX, K1

	XORQ A_OFFSET, A_OFFSET
	MOVQ tile_aStride(TILE), A_STRIDE
	SHLQ $2, A_STRIDE
	MOVQ tile_b(TILE), AT
	MOVQ tile_bStride(TILE), STRIDE
	SHLQ $2, STRIDE
	MOVQ tile_depth(TILE), COUNT

	CMPQ tile_cols(TILE), $(2*const_Lanes)
	JLT  one
	JEQ  two
	SUM(three, LOAD3, FMA3)
	EACH_ROW(STORE3)

	SUM(two, LOAD2, FMA2)
	EACH_ROW(STORE2)

	SUM(one, LOAD1, FMA1)
	EACH_ROW(STORE1)

done:
	VZEROUPPER
	RET
