//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// A tile is 6 rows by 2 vectors. Its sums are in Y0-Y11, and a row of b is in Y12 and Y13.

#define TILE     DI
#define A_OFFSET AX // of the present column, in bytes
#define A_STRIDE BX
#define AT       SI // the present row of b, and later of c
#define STRIDE   DX // of b, and later of c, in bytes
#define COUNT    CX
#define AHEAD    R14 // how far ahead b is prefetched, in bytes

// EACH_ROW applies a macro to each row's number, its pointer into a, and its sums.
#define EACH_ROW(DO) \
	DO(0, R8, Y0, Y1);  \
	DO(1, R9, Y2, Y3);  \
	DO(2, R10, Y4, Y5); \
	DO(3, R11, Y6, Y7); \
	DO(4, R12, Y8, Y9); \
	DO(5, R13, Y10, Y11)

// START finds a row of a, whose address is in AT, and sets the row's sums to its bias.
#define START(row, a, s0, s1) \
	MOVQ         (tile_aRows+8*row)(TILE), a; \
	LEAQ         (AT)(a*4), a;                \
	VBROADCASTSS (tile_bias+4*row)(TILE), s0; \
	VMOVAPS      s0, s1

// FMA adds one value of a, times a row of b, to a row's sums.
#define FMA(row, a, s0, s1) \
	VBROADCASTSS (a)(A_OFFSET*1), Y14; \
	VFMADD231PS  Y12, Y14, s0;         \
	VFMADD231PS  Y13, Y14, s1

// STORE stores a row, and returns after the last one.
#define STORE(row, a, s0, s1) \
	VMOVUPS s0, (AT);   \
	VMOVUPS s1, 32(AT); \
	ADDQ    STRIDE, AT; \
	DECQ    COUNT;      \
	JZ      done

#define ADD_AND_STORE(row, a, s0, s1) \
	VADDPS (AT), s0, s0;   \
	VADDPS 32(AT), s1, s1; \
	STORE(row, a, s0, s1)

// func multiplyAVX2(t *tile)
TEXT ·multiplyAVX2(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), TILE
	MOVQ tile_a(TILE), AT
	EACH_ROW(START)

	XORQ   A_OFFSET, A_OFFSET
	MOVQ   tile_aStride(TILE), A_STRIDE
	SHLQ   $2, A_STRIDE
	MOVQ   tile_b(TILE), AT
	MOVQ   tile_bStride(TILE), STRIDE
	SHLQ   $2, STRIDE
	IMUL3Q $16, STRIDE, AHEAD
	MOVQ   tile_depth(TILE), COUNT

	PCALIGN $64

loop:
	VMOVUPS    (AT), Y12
	VMOVUPS    32(AT), Y13
	PREFETCHT0 (AT)(AHEAD*1)
	EACH_ROW(FMA)
	ADDQ       A_STRIDE, A_OFFSET
	ADDQ       STRIDE, AT
	DECQ       COUNT
	JNZ        loop

	MOVQ tile_c(TILE), AT
	MOVQ tile_cStride(TILE), STRIDE
	SHLQ $2, STRIDE
	MOVQ tile_rows(TILE), COUNT
	CMPB tile_add(TILE), $0
	JNE  add
	EACH_ROW(STORE)

add:
	EACH_ROW(ADD_AND_STORE)

done:
	VZEROUPPER
	RET
