//go:build noasm || !(amd64 || arm64)

package kernel

func vector64() []*Kernel[float64] { return nil }

func vector32() []*Kernel[float32] { return nil }
