#include "textflag.h"

// Each routine converts 8 elements a step, from SI to DI, at index AX.

#define BEGIN \
	MOVQ dst_base+0(FP), DI  \
	MOVQ src_base+24(FP), SI \
	MOVQ src_len+32(FP), CX  \
	XORL AX, AX              \
loop:

#define NEXT \
	ADDQ $8, AX \
	CMPQ AX, CX \
	JB   loop   \
	VZEROUPPER  \
	RET

#define SPLAT(value, x, y) \
	MOVL  $value, AX \
	VMOVQ AX, x      \
	VPBROADCASTD x, y

TEXT ·encodeFloat16Vector(SB), NOSPLIT, $0-48
	BEGIN
	VMOVUPS   (SI)(AX*4), Y0
	VCVTPS2PH $0, Y0, X0
	VMOVDQU   X0, (DI)(AX*2)
	NEXT

TEXT ·decodeFloat16Vector(SB), NOSPLIT, $0-48
	BEGIN
	VCVTPH2PS (SI)(AX*2), Y0
	VMOVUPS   Y0, (DI)(AX*4)
	NEXT

TEXT ·encodeBFloat16Vector(SB), NOSPLIT, $0-48
	SPLAT(1, X5, Y5)
	SPLAT(0x7fff, X6, Y6)
	SPLAT(0x7fc0, X7, Y7)
	BEGIN
	VMOVDQU      (SI)(AX*4), Y0
	VCMPPS       $3, Y0, Y0, Y2
	VPSRLD       $16, Y0, Y1
	VPAND        Y5, Y1, Y1
	VPADDD       Y6, Y0, Y0
	VPADDD       Y1, Y0, Y0
	VPSRLD       $16, Y0, Y0
	VPBLENDVB    Y2, Y7, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKUSDW    X1, X0, X0
	VMOVDQU      X0, (DI)(AX*2)
	NEXT

TEXT ·decodeBFloat16Vector(SB), NOSPLIT, $0-48
	BEGIN
	VPMOVZXWD (SI)(AX*2), Y0
	VPSLLD    $16, Y0, Y0
	VMOVDQU   Y0, (DI)(AX*4)
	NEXT
