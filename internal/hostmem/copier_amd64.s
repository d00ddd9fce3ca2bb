#include "textflag.h"

// func copyPastCache(dst, src []byte)
TEXT ·copyPastCache(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), CX
	XORL AX, AX

line:
	MOVOU  (SI)(AX*1), X0
	MOVOU  16(SI)(AX*1), X1
	MOVOU  32(SI)(AX*1), X2
	MOVOU  48(SI)(AX*1), X3
	MOVNTO X0, (DI)(AX*1)
	MOVNTO X1, 16(DI)(AX*1)
	MOVNTO X2, 32(DI)(AX*1)
	MOVNTO X3, 48(DI)(AX*1)
	ADDQ   $64, AX
	CMPQ   AX, CX
	JB     line

	// Unlike other stores, these could be seen after the store that announces them.
	SFENCE
	RET
