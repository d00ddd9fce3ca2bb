//go:build !amd64

package reduce

const hasVectors = false

func vectorKernel(Op, Kind) applyFunc { return nil }

var (
	encodeFloat16Vector  func([]Float16, []float32)
	decodeFloat16Vector  func([]float32, []Float16)
	encodeBFloat16Vector func([]BFloat16, []float32)
	decodeBFloat16Vector func([]float32, []BFloat16)
)
