#include "textflag.h"

// AVX2 kernels. Memory, not arithmetic, bounds them, so wider vectors would gain little.
// DI, SI and DX point at dst, left and right; AX is the offset; Y7 holds the canonical NaN.

#define LOOP(first, second) \
	MOVQ dst_base+0(FP), DI    \
	MOVQ dst_len+8(FP), CX     \
	MOVQ left_base+24(FP), SI  \
	MOVQ right_base+48(FP), DX \
	XORL AX, AX                \
	PCALIGN $32                \
loop:                          \
	first                      \
	second                     \
	ADDQ $64, AX               \
	CMPQ AX, CX                \
	JB   loop                  \
	VZEROUPPER                 \
	RET

#define LOAD(at) \
	VMOVDQU at(SI)(AX*1), Y0 \
	VMOVDQU at(DX)(AX*1), Y1

#define PLAIN(op, at) \
	LOAD(at)      \
	op Y1, Y0, Y0 \
	VMOVDQU Y0, at(DI)(AX*1)

// SELECT64 takes ifGreater where right > left, and otherwise the other operand.
#define SELECT64(ifGreater, otherwise, at) \
	LOAD(at)                               \
	VPCMPGTQ  Y0, Y1, Y2                   \
	VPBLENDVB Y2, ifGreater, otherwise, Y0 \
	VMOVDQU   Y0, at(DI)(AX*1)

#define ARITHMETIC(op, compare, at) \
	LOAD(at)                 \
	op Y1, Y0, Y0            \
	compare $3, Y0, Y0, Y2   \
	VPBLENDVB Y2, Y7, Y0, Y0 \
	VMOVDQU   Y0, at(DI)(AX*1)

// The processor's min and max depend on operand order for zeros of both signs: merge both orders.
#define EXTREME(op, merge, compare, at) \
	LOAD(at)                 \
	compare $3, Y1, Y0, Y2   \
	op Y1, Y0, Y3            \
	op Y0, Y1, Y0            \
	merge Y3, Y0, Y0         \
	VPBLENDVB Y2, Y7, Y0, Y0 \
	VMOVDQU   Y0, at(DI)(AX*1)

#define SPLAT32(value, x, y) \
	MOVL  $value, AX \
	VMOVQ AX, x      \
	VPBROADCASTD x, y

#define NAN32 SPLAT32(0x7fc00000, X7, Y7)

#define NAN64 \
	MOVQ  $0x7ff8000000000000, AX \
	VMOVQ AX, X7                  \
	VPBROADCASTQ X7, Y7

TEXT ·sum8(SB), NOSPLIT, $0-72
	LOOP(PLAIN(VPADDB, 0), PLAIN(VPADDB, 32))

TEXT ·sum16(SB), NOSPLIT, $0-72
	LOOP(PLAIN(VPADDW, 0), PLAIN(VPADDW, 32))

TEXT ·sum32(SB), NOSPLIT, $0-72
	LOOP(PLAIN(VPADDD, 0), PLAIN(VPADDD, 32))

TEXT ·sum64(SB), NOSPLIT, $0-72
	LOOP(PLAIN(VPADDQ, 0), PLAIN(VPADDQ, 32))

TEXT ·prod16(SB), NOSPLIT, $0-72
	LOOP(PLAIN(VPMULLW, 0), PLAIN(VPMULLW, 32))

TEXT ·prod32(SB), NOSPLIT, $0-72
	LOOP(PLAIN(VPMULLD, 0), PLAIN(VPMULLD, 32))

TEXT ·minInt8(SB), NOSPLIT, $0-72
	LOOP(PLAIN(VPMINSB, 0), PLAIN(VPMINSB, 32))

TEXT ·minInt16(SB), NOSPLIT, $0-72
	LOOP(PLAIN(VPMINSW, 0), PLAIN(VPMINSW, 32))

TEXT ·minInt32(SB), NOSPLIT, $0-72
	LOOP(PLAIN(VPMINSD, 0), PLAIN(VPMINSD, 32))

TEXT ·minUint8(SB), NOSPLIT, $0-72
	LOOP(PLAIN(VPMINUB, 0), PLAIN(VPMINUB, 32))

TEXT ·minUint16(SB), NOSPLIT, $0-72
	LOOP(PLAIN(VPMINUW, 0), PLAIN(VPMINUW, 32))

TEXT ·minUint32(SB), NOSPLIT, $0-72
	LOOP(PLAIN(VPMINUD, 0), PLAIN(VPMINUD, 32))

TEXT ·maxInt8(SB), NOSPLIT, $0-72
	LOOP(PLAIN(VPMAXSB, 0), PLAIN(VPMAXSB, 32))

TEXT ·maxInt16(SB), NOSPLIT, $0-72
	LOOP(PLAIN(VPMAXSW, 0), PLAIN(VPMAXSW, 32))

TEXT ·maxInt32(SB), NOSPLIT, $0-72
	LOOP(PLAIN(VPMAXSD, 0), PLAIN(VPMAXSD, 32))

TEXT ·maxUint8(SB), NOSPLIT, $0-72
	LOOP(PLAIN(VPMAXUB, 0), PLAIN(VPMAXUB, 32))

TEXT ·maxUint16(SB), NOSPLIT, $0-72
	LOOP(PLAIN(VPMAXUW, 0), PLAIN(VPMAXUW, 32))

TEXT ·maxUint32(SB), NOSPLIT, $0-72
	LOOP(PLAIN(VPMAXUD, 0), PLAIN(VPMAXUD, 32))

TEXT ·andBits(SB), NOSPLIT, $0-72
	LOOP(PLAIN(VPAND, 0), PLAIN(VPAND, 32))

TEXT ·orBits(SB), NOSPLIT, $0-72
	LOOP(PLAIN(VPOR, 0), PLAIN(VPOR, 32))

TEXT ·xorBits(SB), NOSPLIT, $0-72
	LOOP(PLAIN(VPXOR, 0), PLAIN(VPXOR, 32))

TEXT ·minInt64(SB), NOSPLIT, $0-72
	LOOP(SELECT64(Y0, Y1, 0), SELECT64(Y0, Y1, 32))

TEXT ·maxInt64(SB), NOSPLIT, $0-72
	LOOP(SELECT64(Y1, Y0, 0), SELECT64(Y1, Y0, 32))

TEXT ·sumFloat32(SB), NOSPLIT, $0-72
	NAN32
	LOOP(ARITHMETIC(VADDPS, VCMPPS, 0), ARITHMETIC(VADDPS, VCMPPS, 32))

TEXT ·prodFloat32(SB), NOSPLIT, $0-72
	NAN32
	LOOP(ARITHMETIC(VMULPS, VCMPPS, 0), ARITHMETIC(VMULPS, VCMPPS, 32))

TEXT ·minFloat32(SB), NOSPLIT, $0-72
	NAN32
	LOOP(EXTREME(VMINPS, VPOR, VCMPPS, 0), EXTREME(VMINPS, VPOR, VCMPPS, 32))

TEXT ·maxFloat32(SB), NOSPLIT, $0-72
	NAN32
	LOOP(EXTREME(VMAXPS, VPAND, VCMPPS, 0), EXTREME(VMAXPS, VPAND, VCMPPS, 32))

TEXT ·sumFloat64(SB), NOSPLIT, $0-72
	NAN64
	LOOP(ARITHMETIC(VADDPD, VCMPPD, 0), ARITHMETIC(VADDPD, VCMPPD, 32))

TEXT ·prodFloat64(SB), NOSPLIT, $0-72
	NAN64
	LOOP(ARITHMETIC(VMULPD, VCMPPD, 0), ARITHMETIC(VMULPD, VCMPPD, 32))

TEXT ·minFloat64(SB), NOSPLIT, $0-72
	NAN64
	LOOP(EXTREME(VMINPD, VPOR, VCMPPD, 0), EXTREME(VMINPD, VPOR, VCMPPD, 32))

TEXT ·maxFloat64(SB), NOSPLIT, $0-72
	NAN64
	LOOP(EXTREME(VMAXPD, VPAND, VCMPPD, 0), EXTREME(VMAXPD, VPAND, VCMPPD, 32))
