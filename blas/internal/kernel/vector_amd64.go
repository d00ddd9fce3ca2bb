//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

var (
	hasAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasFMA
	hasAVX512 = hasAVX2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasBMI2
	// AMD's family 17h, with a model below 30h.
	isFirstZen = signature()&0x0ff00f00 == 0x00800f00 && signature()>>16&0xf < 3
)

// A block of B takes 512 KiB with AVX-512, whose processors have 1 MiB or more
// of level 2 cache, and 192 KiB with AVX2, where there may be only 256 KiB.
// With AVX2, MC is small so that a block's rows of A and C, a page each, about fit a TLB.

// blocksAtOnce widens AVX2's blocks on the first Zen. Its multipliers are slow enough to be
// fed from the level 3 cache, and what holds them up is starting on new rows of A and C.
func blocksAtOnce() int {
	if isFirstZen {
		return 4
	}
	return 1
}

func vector64() (kernels []*Kernel[float64]) {
	transposers := []Transposer[float64]{{8, avx512F64Transpose}, {4, avx2F64Transpose}, {2, avxF64Transpose}}
	if hasAVX512 {
		kernels = append(kernels, &Kernel[float64]{
			Name: "avx512", MR: 6, NR: 32, KC: 256, NC: 256, MC: 4104,
			Whole: avx512F64Whole, Narrow: avx512F64Narrow, LaneBits: 3,
			TransposedWhole: avx512F64TransposedWhole, TransposedNarrow: avx512F64TransposedNarrow,
			CopyPanels: avx512F64CopyPanels, Transposers: transposers,
		})
	}
	if hasAVX2 {
		kernels = append(kernels, &Kernel[float64]{
			Name: "avx2", MR: 6, NR: 8, KC: 384, NC: 64 * blocksAtOnce(), MC: 1026, TaskCols: 1024,
			Whole: avx2F64Whole, Narrow: avx2F64Narrow, LaneBits: 2,
			TransposedWhole: avx2F64TransposedWhole, TransposedNarrow: avx2F64TransposedNarrow,
			CopyPanels: avx2F64CopyPanels, Transposers: transposers[1:],
		})
	}
	return kernels
}

func vector32() (kernels []*Kernel[float32]) {
	transposers := []Transposer[float32]{{16, avx512F32Transpose}, {8, avx2F32Transpose}, {4, avxF32Transpose}}
	if hasAVX512 {
		kernels = append(kernels, &Kernel[float32]{
			Name: "avx512", MR: 6, NR: 64, KC: 256, NC: 512, MC: 4104,
			Whole: avx512F32Whole, Narrow: avx512F32Narrow, LaneBits: 4,
			TransposedWhole: avx512F32TransposedWhole, TransposedNarrow: avx512F32TransposedNarrow,
			CopyPanels: avx512F32CopyPanels, Transposers: transposers,
		})
	}
	if hasAVX2 {
		kernels = append(kernels, &Kernel[float32]{
			Name: "avx2", MR: 6, NR: 16, KC: 512, NC: 96 * blocksAtOnce(), MC: 1026, TaskCols: 1024,
			Whole: avx2F32Whole, Narrow: avx2F32Narrow, LaneBits: 3,
			TransposedWhole: avx2F32TransposedWhole, TransposedNarrow: avx2F32TransposedNarrow,
			CopyPanels: avx2F32CopyPanels, Transposers: transposers[1:],
		})
	}
	return kernels
}
