#include "textflag.h"

// func publish(word *atomic.Uint32, v uint32, next *slot)
TEXT ·publish(SB), NOSPLIT, $0-24
	MOVQ word+0(FP), AX
	MOVL v+8(FP), BX
	MOVL BX, (AX)
	MOVQ next+16(FP), AX
	BYTE $0x0f; BYTE $0x0d; BYTE $0x08 // PREFETCHW (AX)

	// A fence, so that the caller's look at the doorbell comes after.
	LOCK
	ADDL $0, v+8(FP)
	RET

// func prefetch(line *byte)
TEXT ·prefetch(SB), NOSPLIT, $0-8
	MOVQ       line+0(FP), AX
	PREFETCHT0 (AX)
	RET
