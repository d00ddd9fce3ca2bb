#include "textflag.h"

// func publish(word *atomic.Uint32, v uint32)
TEXT ·publish(SB), NOSPLIT, $0-12
	MOVQ word+0(FP), AX
	MOVL v+8(FP), BX
	MOVL BX, (AX)

	// A fence, so that the caller's look at the doorbell comes after.
	LOCK
	ADDL $0, v+8(FP)
	RET
