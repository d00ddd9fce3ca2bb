//go:build !noasm

package kernel

// Every arm64 processor has NEON. A block of B takes half of a 1 MiB level 2 cache.

func vector64() []*Kernel[float64] {
	return []*Kernel[float64]{{
		Name: "neon", MR: 6, NR: 8, KC: 256, NC: 256, MC: 2052,
		Whole: neonF64Whole, CopyPanels: neonF64CopyPanels,
		Transposers: []Transposer[float64]{{2, neonF64Transpose}},
	}}
}

func vector32() []*Kernel[float32] {
	return []*Kernel[float32]{{
		Name: "neon", MR: 6, NR: 16, KC: 512, NC: 256, MC: 2052,
		Whole: neonF32Whole, CopyPanels: neonF32CopyPanels,
		Transposers: []Transposer[float32]{{4, neonF32Transpose}},
	}}
}
