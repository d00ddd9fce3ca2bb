package train

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gompirun/gompi/internal/reduce"
	"github.com/gompirun/gompi/mpi"
)

// Compression is the form in which numbers cross between facets. Each facet's sum
// is rounded once; all additions are in float32. It works with flag.TextVar.
type Compression int

// The compressions.
const (
	None     Compression = iota // float32
	Float16                     // half the bytes, 11 significant bits; scaled so that it never overflows
	BFloat16                    // half the bytes, 8 significant bits
	Int8                        // a quarter of the bytes; what rounding drops is added to the next message
)

var compressionNames = []string{"none", "float16", "bfloat16", "int8"}

func (c Compression) valid() bool { return c >= None && c <= Int8 }

// String returns "none", "float16", "bfloat16" or "int8".
func (c Compression) String() string {
	if !c.valid() {
		return fmt.Sprintf("Compression(%d)", int(c))
	}
	return compressionNames[c]
}

// MarshalText returns the same text as String.
func (c Compression) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads what String returns, in any letter case, and also "fp16" and "bf16".
func (c *Compression) UnmarshalText(text []byte) error {
	name := strings.ToLower(strings.TrimSpace(string(text)))
	i := max(slices.Index(compressionNames, name), slices.Index([]string{"none", "fp16", "bf16"}, name))
	if i < 0 {
		return fmt.Errorf("%q is not none, float16, bfloat16 or int8", text)
	}
	*c = Compression(i)
	return nil
}

// A packet holds a fixed number of values as they travel.
//
// Facets of different architectures must decode to the same bits, so every
// product that feeds a sum is converted to float32, which forbids fusing the two.
type packet interface {
	buffer() mpi.Buffer
	encode(src []float32)
	decode(dst []float32)
}

func (c Compression) newPacket(n int) packet {
	blocks := (n + blockLength - 1) / blockLength
	switch c {
	case Float16:
		return make(float16Packet, blocks)
	case BFloat16:
		return make(bfloat16Packet, n)
	case Int8:
		return make(int8Packet, blocks)
	}
	return make(float32Packet, n)
}

type float32Packet []float32

func (p float32Packet) buffer() mpi.Buffer   { return mpi.Slice(p) }
func (p float32Packet) encode(src []float32) { copy(p, src) }
func (p float32Packet) decode(dst []float32) { copy(dst, p) }

type bfloat16Packet []mpi.BFloat16

func (p bfloat16Packet) buffer() mpi.Buffer   { return mpi.Slice(p) }
func (p bfloat16Packet) encode(src []float32) { reduce.EncodeBFloat16(p, src) }
func (p bfloat16Packet) decode(dst []float32) { reduce.DecodeBFloat16(dst, p) }

// blockLength is how many values share a scale, so that an outlier coarsens only its neighbours.
const blockLength = 512

// smallestPeak keeps the inverse of a scale finite.
const smallestPeak = 1e-30

func block(values []float32, i int) []float32 {
	return values[i*blockLength : min((i+1)*blockLength, len(values))]
}

// peak returns the largest magnitude, or NaN if there is one.
func peak(values []float32) float32 {
	var bits uint32
	for _, v := range values {
		bits = max(bits, math.Float32bits(v)&^(1<<31))
	}
	return max(math.Float32frombits(bits), smallestPeak)
}

type float16Packet []struct {
	Scale  float32
	Values [blockLength]mpi.Float16
}

func (p float16Packet) buffer() mpi.Buffer { return mpi.Slice(p) }

func (p float16Packet) encode(src []float32) {
	var scaled [blockLength]float32
	for i := range p {
		values := block(src, i)
		// A power of two rounds nothing. This one brings the peak just under 2¹⁵.
		_, exponent := math.Frexp(float64(peak(values)))
		p[i].Scale = float32(math.Ldexp(1, exponent-15))
		scale(scaled[:], values, 1/p[i].Scale)
		reduce.EncodeFloat16(p[i].Values[:], scaled[:len(values)])
	}
}

func (p float16Packet) decode(dst []float32) {
	for i := range p {
		values := block(dst, i)
		reduce.DecodeFloat16(values, p[i].Values[:len(values)])
		scale(values, values, p[i].Scale)
	}
}

type int8Packet []struct {
	Scale  float32
	Values [blockLength]int8
}

func (p int8Packet) buffer() mpi.Buffer { return mpi.Slice(p) }

func (p int8Packet) encode(src []float32) {
	const rounder = 3 << 22 // adding it leaves the nearest integer in the low bits
	for i := range p {
		values := block(src, i)
		p[i].Scale = peak(values) / math.MaxInt8
		inverse, out := 1/p[i].Scale, p[i].Values[:len(values)]
		for j, v := range values {
			out[j] = int8(math.Float32bits(float32(v*inverse) + rounder))
		}
	}
}

func (p int8Packet) decode(dst []float32) {
	for i := range p {
		values, unit := block(dst, i), p[i].Scale
		for j, v := range p[i].Values[:len(values)] {
			values[j] = float32(v) * unit
		}
	}
}

func scale(dst, src []float32, by float32) {
	dst = dst[:len(src)]
	for i, v := range src {
		dst[i] = v * by
	}
}

func add(dst, src []float32) {
	dst = dst[:len(src)]
	for i, v := range src {
		dst[i] += v
	}
}
