//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// See ints.go for the layouts. A tile is 6 rows by 2 vectors. Its sums are in Y0-Y11, and pairs of b in Y12 and Y13.

#define PANEL  DI
#define A      AX
#define B      SI
#define COUNT  CX
#define C      R8  // the present row of the tile in c
#define STRIDE DX  // of c, in bytes
#define COLUMN R9  // of the tile, in bytes
#define STRIPS R10
#define SCALES R11

// EACH_ROW applies a macro to a step's number, and to each row's number and sums.
#define EACH_ROW(DO, step) \
	DO(step, 0, Y0, Y1); \
	DO(step, 1, Y2, Y3); \
	DO(step, 2, Y4, Y5); \
	DO(step, 3, Y6, Y7); \
	DO(step, 4, Y8, Y9); \
	DO(step, 5, Y10, Y11)

#define CLEAR(step, row, s0, s1) VPXOR s0, s0, s0; VPXOR s1, s1, s1

// MULTIPLY adds one pair of a, times the pairs of b, to a row's sums.
#define MULTIPLY(step, row, s0, s1) \
	VPBROADCASTD (24*step+4*row)(A), Y14; \
	VPMADDWD     Y12, Y14, Y15;           \
	VPMADDWD     Y13, Y14, Y14;           \
	VPADDD       Y15, s0, s0;             \
	VPADDD       Y14, s1, s1

#define PAIR(step) \
	VMOVDQU (64*step)(B), Y12;    \
	VMOVDQU (64*step+32)(B), Y13; \
	EACH_ROW(MULTIPLY, step)

// TO_FLOATS undoes the scaling of a row's sums, and adds its bias. The columns' scales are in Y12 and Y13.
#define TO_FLOATS(step, row, s0, s1) \
	VBROADCASTSS (4*row)(SCALES), Y14;           \
	VBROADCASTSS (panel_bias+4*row)(PANEL), Y15; \
	VCVTDQ2PS    s0, s0;                         \
	VCVTDQ2PS    s1, s1;                         \
	VMULPS       Y12, s0, s0;                    \
	VMULPS       Y13, s1, s1;                    \
	VFMADD213PS  Y15, Y14, s0;                   \
	VFMADD213PS  Y15, Y14, s1

// STORE stores a row, and goes on to the next strip after the last one.
#define STORE(step, row, s0, s1) \
	VMOVUPS s0, (C);   \
	VMOVUPS s1, 32(C); \
	ADDQ    STRIDE, C; \
	DECQ    COUNT;     \
	JZ      next

#define ADD_AND_STORE(step, row, s0, s1) \
	VADDPS (C), s0, s0;   \
	VADDPS 32(C), s1, s1; \
	STORE(step, row, s0, s1)

// func multiplyIntsAVX2(p *panel)
TEXT ·multiplyIntsAVX2(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), PANEL
	MOVQ panel_b(PANEL), B
	MOVQ panel_cStride(PANEL), STRIDE
	SHLQ $2, STRIDE
	MOVQ panel_strips(PANEL), STRIPS
	XORQ COLUMN, COLUMN

strip:
	MOVQ panel_a(PANEL), A
	MOVQ panel_steps(PANEL), COUNT
	EACH_ROW(CLEAR, 0)

	PCALIGN $64

loop:
	PAIR(0)
	PAIR(1)
	PAIR(2)
	PAIR(3)
	ADDQ $96, A
	ADDQ $256, B
	DECQ COUNT
	JNZ  loop

	MOVQ    panel_colScales(PANEL), SCALES
	VMOVUPS (SCALES)(COLUMN*1), Y12
	VMOVUPS 32(SCALES)(COLUMN*1), Y13
	MOVQ    panel_rowScales(PANEL), SCALES
	EACH_ROW(TO_FLOATS, 0)

	MOVQ panel_c(PANEL), C
	ADDQ COLUMN, C
	MOVQ panel_rows(PANEL), COUNT
	CMPB panel_add(PANEL), $0
	JNE  add
	EACH_ROW(STORE, 0)

add:
	EACH_ROW(ADD_AND_STORE, 0)

next:
	ADDQ $64, COLUMN
	DECQ STRIPS
	JNZ  strip

	VZEROUPPER
	RET

// SQUARE adds the squares of a vector at an address to sum.
#define SQUARE(at, sum) VMOVUPS at, Y0; VFMADD231PS Y0, Y0, sum

// FACTOR turns two sums of squares into what their columns are multiplied by, and stores its inverse.
// Y8 is intLength, and Y9 keeps a column of zeros from dividing by zero.
#define FACTOR(even, odd, offset) \
	VADDPS  odd, even, even; \
	VADDPS  Y9, even, even;  \
	VSQRTPS even, even;      \
	VDIVPS  Y8, even, Y0;    \
	VMOVUPS Y0, offset(R9);  \
	VDIVPS  even, Y8, even

// ROUND stores a vector of the row at DI and of the next as pairs.
#define ROUND(offset, factor) \
	VMULPS    offset(DI), factor, Y0;       \
	VMULPS    offset(DI)(DX*1), factor, Y1; \
	VCVTPS2DQ Y0, Y0;                       \
	VCVTPS2DQ Y1, Y1;                       \
	VPSLLD    $16, Y1, Y1;                  \
	VPBLENDW  $0xAA, Y1, Y0, Y0;            \
	VMOVDQU   Y0, offset(R8)

// func quantiseAVX2(ints []int32, scales, data []float32, rows, stride int)
TEXT ·quantiseAVX2(SB), NOSPLIT, $0-88
	MOVQ ints_base+0(FP), R8
	MOVQ scales_base+24(FP), R9
	MOVQ data_base+48(FP), SI
	MOVQ rows+72(FP), BX
	MOVQ stride+80(FP), DX
	SHLQ $2, DX

	VXORPS       Y2, Y2, Y2
	VXORPS       Y3, Y3, Y3
	VXORPS       Y4, Y4, Y4
	VXORPS       Y5, Y5, Y5
	MOVQ         $const_intLength, AX
	VCVTSI2SSQ   AX, X2, X8
	VBROADCASTSS X8, Y8
	MOVL         $0x0d800000, AX      // 2⁻¹⁰⁰
	VMOVD        AX, X9
	VBROADCASTSS X9, Y9
	MOVQ         SI, DI
	MOVQ         BX, CX

squares:
	SQUARE((DI), Y2)
	SQUARE(32(DI), Y3)
	SQUARE((DI)(DX*1), Y4)
	SQUARE(32(DI)(DX*1), Y5)
	LEAQ (DI)(DX*2), DI
	SUBQ $2, CX
	JGT  squares

	FACTOR(Y2, Y4, 0)
	FACTOR(Y3, Y5, 32)
	MOVQ SI, DI

round:
	ROUND(0, Y2)
	ROUND(32, Y3)
	LEAQ (DI)(DX*2), DI
	ADDQ $64, R8
	SUBQ $2, BX
	JGT  round

	VZEROUPPER
	RET
