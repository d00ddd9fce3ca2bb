package reduce

import "golang.org/x/sys/cpu"

// Every processor with AVX2 also has F16C.
var hasVectors = cpu.X86.HasAVX2

var vectorKernels = [basicKinds][BXor + 1]applyFunc{
	Int8:    {Sum: sum8, Min: minInt8, Max: maxInt8},
	Int16:   {Sum: sum16, Prod: prod16, Min: minInt16, Max: maxInt16},
	Int32:   {Sum: sum32, Prod: prod32, Min: minInt32, Max: maxInt32},
	Int64:   {Sum: sum64, Min: minInt64, Max: maxInt64},
	Uint8:   {Sum: sum8, Min: minUint8, Max: maxUint8},
	Uint16:  {Sum: sum16, Prod: prod16, Min: minUint16, Max: maxUint16},
	Uint32:  {Sum: sum32, Prod: prod32, Min: minUint32, Max: maxUint32},
	Uint64:  {Sum: sum64},
	Float32: {Sum: sumFloat32, Prod: prodFloat32, Min: minFloat32, Max: maxFloat32},
	Float64: {Sum: sumFloat64, Prod: prodFloat64, Min: minFloat64, Max: maxFloat64},
}

// vectorKernel returns a kernel for a positive multiple of vectorBytes, or nil.
func vectorKernel(op Op, k Kind) applyFunc {
	switch {
	case !hasVectors:
		return nil
	case op >= BAnd && Int8 <= k && k <= Uint64:
		return [...]applyFunc{BAnd: andBits, BOr: orBits, BXor: xorBits}[op]
	}
	return vectorKernels[k][op]
}

func sum8(dst, left, right []byte)
func sum16(dst, left, right []byte)
func sum32(dst, left, right []byte)
func sum64(dst, left, right []byte)
func prod16(dst, left, right []byte)
func prod32(dst, left, right []byte)
func minInt8(dst, left, right []byte)
func minInt16(dst, left, right []byte)
func minInt32(dst, left, right []byte)
func minUint8(dst, left, right []byte)
func minUint16(dst, left, right []byte)
func minUint32(dst, left, right []byte)
func maxInt8(dst, left, right []byte)
func maxInt16(dst, left, right []byte)
func maxInt32(dst, left, right []byte)
func maxUint8(dst, left, right []byte)
func maxUint16(dst, left, right []byte)
func maxUint32(dst, left, right []byte)
func andBits(dst, left, right []byte)
func orBits(dst, left, right []byte)
func xorBits(dst, left, right []byte)
func minInt64(dst, left, right []byte)
func maxInt64(dst, left, right []byte)
func sumFloat32(dst, left, right []byte)
func prodFloat32(dst, left, right []byte)
func minFloat32(dst, left, right []byte)
func maxFloat32(dst, left, right []byte)
func sumFloat64(dst, left, right []byte)
func prodFloat64(dst, left, right []byte)
func minFloat64(dst, left, right []byte)
func maxFloat64(dst, left, right []byte)

func encodeFloat16Vector(dst []Float16, src []float32)
func decodeFloat16Vector(dst []float32, src []Float16)
func encodeBFloat16Vector(dst []BFloat16, src []float32)
func decodeBFloat16Vector(dst []float32, src []BFloat16)
