//go:build !purego

#include "textflag.h"

// See approximate.go for the formulas and their constants.

// POLYNOMIAL sets p to the polynomial in x whose coefficients are in Y9-Y15, highest power first.
#define POLYNOMIAL(x, p) \
	VMOVAPS     Y9, p;     \
	VFMADD213PS Y10, x, p; \
	VFMADD213PS Y11, x, p; \
	VFMADD213PS Y12, x, p; \
	VFMADD213PS Y13, x, p; \
	VFMADD213PS Y14, x, p; \
	VFMADD213PS Y15, x, p

// CONSTANTS loads the seven coefficients at AX into Y9-Y15, and the two values after them into Y8 and Y7.
#define CONSTANTS \
	VBROADCASTSS 0(AX), Y9;   \
	VBROADCASTSS 4(AX), Y10;  \
	VBROADCASTSS 8(AX), Y11;  \
	VBROADCASTSS 12(AX), Y12; \
	VBROADCASTSS 16(AX), Y13; \
	VBROADCASTSS 20(AX), Y14; \
	VBROADCASTSS 24(AX), Y15; \
	VBROADCASTSS 28(AX), Y8;  \
	VBROADCASTSS 32(AX), Y7

// FIRST_ROW and NEXT_ROW move DI over the BX rows that begin at SI, and are DX bytes apart.
#define FIRST_ROW MOVQ SI, DI; XORQ CX, CX
#define NEXT_ROW(loop) ADDQ DX, DI; INCQ CX; CMPQ CX, BX; JLT loop

// func geluAVX2(values []float32)
TEXT ·geluAVX2(SB), NOSPLIT, $0-24
	MOVQ   values_base+0(FP), DI
	MOVQ   values_len+8(FP), CX
	LEAQ   ·geluConstants(SB), AX
	CONSTANTS
	VXORPS Y6, Y6, Y6

loop:
	VMOVUPS      (DI), Y0
	VSUBPS       Y0, Y6, Y1
	VMAXPS       Y0, Y1, Y1 // |x|
	VMINPS       Y8, Y1, Y1
	POLYNOMIAL(Y1, Y2)
	VMULPS       Y2, Y2, Y2
	VMULPS       Y2, Y2, Y2
	VMULPS       Y2, Y2, Y2
	VMULPS       Y2, Y2, Y2
	VDIVPS       Y2, Y1, Y1 // |x|/p¹⁶
	VMAXPS       Y0, Y6, Y0
	VFNMADD231PS Y7, Y1, Y0
	VMOVUPS      Y0, (DI)
	ADDQ         $32, DI
	SUBQ         $8, CX
	JGT          loop

	VZEROUPPER
	RET

// func softmaxAVX2(data []float32, rows, stride int, scale float32)
TEXT ·softmaxAVX2(SB), NOSPLIT, $0-44
	MOVQ         data_base+0(FP), SI
	MOVQ         rows+24(FP), BX
	MOVQ         stride+32(FP), DX
	SHLQ         $2, DX
	LEAQ         ·softmaxConstants(SB), AX
	CONSTANTS
	VBROADCASTSS scale+40(FP), Y6
	VBROADCASTSS 36(AX), Y0
	VMULPS       Y0, Y6, Y6

	// There are registers for only half the columns at a time.
	MOVQ $2, R8

half:
	VMOVUPS (SI), Y3
	FIRST_ROW

greatest:
	VMAXPS (DI), Y3, Y3
	NEXT_ROW(greatest)

	VXORPS Y4, Y4, Y4
	FIRST_ROW

powers:
	VMOVUPS (DI), Y0
	VSUBPS  Y3, Y0, Y0
	VMULPS  Y6, Y0, Y0
	VMAXPS  Y0, Y8, Y0
	VADDPS  Y7, Y0, Y1
	VSUBPS  Y7, Y1, Y2  // n
	VSUBPS  Y2, Y0, Y0  // f
	POLYNOMIAL(Y0, Y2)
	VPSLLD  $23, Y1, Y1
	VPADDD  Y1, Y2, Y2
	VMOVUPS Y2, (DI)
	VADDPS  Y2, Y4, Y4
	NEXT_ROW(powers)

	VDIVPS Y4, Y15, Y4 // Y15 is 1
	FIRST_ROW

divide:
	VMULPS  (DI), Y4, Y0
	VMOVUPS Y0, (DI)
	NEXT_ROW(divide)

	ADDQ $32, SI
	DECQ R8
	JNZ  half

	VZEROUPPER
	RET

// SQUARE adds the square of a vector's distance from mean to sum.
#define SQUARE(offset, mean, sum) \
	VSUBPS      offset(DI), mean, Y0; \
	VFMADD231PS Y0, Y0, sum

// INVERSE_DEVIATION turns a sum of squares into 1/√(sum/Y8 + Y9). Y10 is 1.
#define INVERSE_DEVIATION(sum) \
	VDIVPS  Y8, sum, sum; \
	VADDPS  Y9, sum, sum; \
	VSQRTPS sum, sum;     \
	VDIVPS  sum, Y10, sum

// NORMALISE replaces a vector x with (x - mean)·scale·Y6 + Y7.
#define NORMALISE(offset, mean, scale) \
	VMOVUPS     offset(DI), Y0; \
	VSUBPS      mean, Y0, Y0;   \
	VMULPS      scale, Y0, Y0;  \
	VFMADD213PS Y7, Y6, Y0;     \
	VMOVUPS     Y0, offset(DI)

// func layerNormAVX2(data []float32, stride int, gain, bias []float32, epsilon float32)
TEXT ·layerNormAVX2(SB), NOSPLIT, $0-84
	MOVQ         data_base+0(FP), SI
	MOVQ         stride+24(FP), DX
	SHLQ         $2, DX
	MOVQ         gain_base+32(FP), R8
	MOVQ         gain_len+40(FP), BX
	MOVQ         bias_base+56(FP), R9
	VXORPS       Y2, Y2, Y2
	VXORPS       Y3, Y3, Y3
	VXORPS       Y4, Y4, Y4
	VXORPS       Y5, Y5, Y5
	VCVTSI2SSQ   BX, X2, X8
	VBROADCASTSS X8, Y8
	VBROADCASTSS epsilon+80(FP), Y9
	VDIVPS       Y8, Y8, Y10
	FIRST_ROW

sum:
	VADDPS (DI), Y2, Y2
	VADDPS 32(DI), Y3, Y3
	NEXT_ROW(sum)

	VDIVPS Y8, Y2, Y2
	VDIVPS Y8, Y3, Y3
	FIRST_ROW

squares:
	SQUARE(0, Y2, Y4)
	SQUARE(32, Y3, Y5)
	NEXT_ROW(squares)

	INVERSE_DEVIATION(Y4)
	INVERSE_DEVIATION(Y5)
	FIRST_ROW

normalise:
	VBROADCASTSS (R8)(CX*4), Y6
	VBROADCASTSS (R9)(CX*4), Y7
	NORMALISE(0, Y2, Y4)
	NORMALISE(32, Y3, Y5)
	NEXT_ROW(normalise)

	VZEROUPPER
	RET
