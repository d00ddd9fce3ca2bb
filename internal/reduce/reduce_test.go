package reduce

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func wire(values ...any) (b []byte) {
	for _, v := range values {
		b, _ = binary.Append(b, binary.LittleEndian, v)
	}
	return b
}

// awkward returns bytes rich in zeros of both signs, infinities, NaNs, subnormals and extremes.
func awkward(random *rand.Rand, k Kind, elements int) []byte {
	b := make([]byte, 0, elements*k.Size())
	edges := [][]byte{
		{0}, {0x80}, {0x7f, 0xf0}, {0xff, 0xf0}, {0x7f, 0x80}, {0xff, 0x80}, {0x7c}, {0xfc}, {0x7f, 0xff}, {0xff, 0xff}, {0, 1}, {0x3f, 0xf0},
	}
	value, index := k.Parts()
	for len(b) < cap(b) {
		for _, size := range []int{value.WordSize(), index.Size()} {
			word := binary.BigEndian.AppendUint64(nil, random.Uint64())[:size]
			if random.IntN(2) == 0 {
				clear(word)
				copy(word, edges[random.IntN(len(edges))])
			}
			slices.Reverse(word)
			b = append(b, word...)
		}
	}
	return b
}

func eachKernel(visit func(op Op, kind Kind, k *Kernel)) {
	for kind := Bool; kind < KindCount; kind++ {
		for op := Sum; op < opCount; op++ {
			if k, err := Builtin(op, kind); err == nil {
				visit(op, kind, k)
			}
		}
	}
}

func TestKnownResults(t *testing.T) {
	negativeZero, nan := math.Copysign(0, -1), uint64(0x7ff8<<48)
	doubleInt := PairOf(Float64, Int32)
	for _, c := range []struct {
		op                Op
		kind              Kind
		left, right, want []byte
	}{
		{Sum, Int16, wire(int16(255)), wire(int16(-300)), wire(int16(-45))},
		{Prod, Int64, wire(int64(-3)), wire(int64(1 << 40)), wire(int64(-3 << 40))},
		{Min, Int32, wire(int32(-1)), wire(int32(1)), wire(int32(-1))},
		{Min, Uint32, wire(int32(-1)), wire(int32(1)), wire(int32(1))},
		{Max, Int64, wire(int64(-1)), wire(int64(1)), wire(int64(1))},
		{LAnd, Int32, wire(int32(2)), wire(int32(4)), wire(int32(1))},
		{LXor, Int32, wire(int32(2)), wire(int32(4)), wire(int32(0))},
		{LOr, Bool, wire(false), wire(true), wire(true)},
		{BAnd, Uint8, []byte{6}, []byte{3}, []byte{2}},
		{BOr, Uint8, []byte{6}, []byte{3}, []byte{7}},
		{BXor, Uint8, []byte{6}, []byte{3}, []byte{5}},
		{Sum, Float64, wire(math.Inf(1)), wire(math.Inf(-1)), wire(nan)},
		{Max, Float64, wire(math.NaN()), wire(1.0), wire(nan)},
		{Min, Float64, wire(0.0), wire(negativeZero), wire(negativeZero)},
		{Prod, Complex128, wire(1 + 2i), wire(3 + 4i), wire(-5 + 10i)},
		{Sum, Complex64, wire(complex64(1 + 2i)), wire(complex64(3 + 4i)), wire(complex64(4 + 6i))},
		{Sum, Half, wire(NewFloat16(2048)), wire(NewFloat16(3)), wire(NewFloat16(2052))},
		{Sum, BHalf, wire(NewBFloat16(256)), wire(NewBFloat16(1)), wire(NewBFloat16(256))},
		{MinLoc, doubleInt, wire(-1.5, int32(1)), wire(-2.5, int32(9)), wire(-2.5, int32(9))},
		{MaxLoc, doubleInt, wire(-1.5, int32(1)), wire(-2.5, int32(0)), wire(-1.5, int32(1))},
		{MaxLoc, doubleInt, wire(0.0, int32(4)), wire(negativeZero, int32(-1)), wire(negativeZero, int32(-1))},
		{MaxLoc, PairOf(Uint64, Int64), wire(int64(1), int64(0)), wire(int64(-1), int64(5)), wire(int64(-1), int64(5))},
		{Replace, Invalid, []byte{1}, []byte{2}, []byte{2}},
		{NoOp, Int8, []byte{1}, []byte{2}, []byte{1}},
	} {
		k, err := Builtin(c.op, c.kind)
		if err != nil {
			t.Fatal(err)
		}
		const copies = 67
		got := make([]byte, copies*len(c.want))
		k.Apply(got, bytes.Repeat(c.left, copies), bytes.Repeat(c.right, copies))
		if !bytes.Equal(got, bytes.Repeat(c.want, copies)) {
			t.Errorf("%v on %v: got % x..., want % x", c.op, c.kind, got[:len(c.want)], c.want)
		}
	}
}

func TestUndefinedOperationsAreRefused(t *testing.T) {
	for op, kind := range map[Op]Kind{0: Int8, Sum: Bool, Max: Complex64, BAnd: Float32, LOr: Half, MinLoc: Int32, Prod: Invalid, 200: Int8, Min: 999} {
		if _, err := Builtin(op, kind); err == nil {
			t.Errorf("%v on %v was accepted", op, kind)
		}
	}
}

// Single elements never reach the assembly, so this compares it with its Go twin, between guard bytes.
func TestLongAliasedAndUnalignedBuffers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	eachKernel(func(op Op, kind Kind, k *Kernel) {
		elements := 1100 + random.IntN(64)
		if kind >= basicKinds {
			elements = 9
		}
		left, right := awkward(random, kind, elements), awkward(random, kind, elements)
		want := make([]byte, len(left))
		for at := 0; at < len(want); at += k.Size {
			k.Apply(want[at:][:k.Size], left[at:][:k.Size], right[at:][:k.Size])
		}
		guard := bytes.Repeat([]byte{0xa5}, 67)
		for alias, start := range [][]byte{make([]byte, len(want)), left, right} {
			guarded := slices.Concat(guard, start, guard)
			dst := guarded[len(guard):][:len(want)]
			operands := [][]byte{nil, left, right}
			operands[alias] = dst
			k.Apply(dst, operands[1], operands[2])
			if !bytes.Equal(guarded, slices.Concat(guard, want, guard)) {
				t.Errorf("%v on %v, aliasing operand %d: differs from element by element", op, kind, alias)
			}
		}
	})
}

func TestBitsAreTheSameOnEveryArchitecture(t *testing.T) {
	random, sum := rand.New(rand.NewPCG(3, 4)), crc32.NewIEEE()
	eachKernel(func(_ Op, kind Kind, k *Kernel) {
		left := awkward(random, kind, 300)
		k.Apply(left, left, awkward(random, kind, 300))
		sum.Write(left)
	})
	if got, want := sum.Sum32(), uint32(0x59091883); got != want {
		t.Errorf("the results' checksum is %#x, want %#x", got, want)
	}
}

func TestSliceConversionsMatchSingleOnes(t *testing.T) {
	checkConversions(t, NewFloat16, Float16.Float32, EncodeFloat16, DecodeFloat16)
	checkConversions(t, NewBFloat16, BFloat16.Float32, EncodeBFloat16, DecodeBFloat16)
}

func checkConversions[H ~uint16](t *testing.T, narrow func(float32) H, widen func(H) float32, encode func([]H, []float32), decode func([]float32, []H)) {
	halves, floats := make([]H, 1<<16+3), make([]float32, 1<<16+3)
	for i := range halves {
		halves[i] = H(i)
	}
	decode(floats, halves)
	for i, h := range halves {
		if math.Float32bits(floats[i]) != math.Float32bits(widen(h)) || narrow(floats[i]) != h && !math.IsNaN(float64(floats[i])) {
			t.Fatalf("%T %#x decodes to %v", h, h, floats[i])
		}
	}
	for _, low := range []uint32{0, 1, 0x1000, 0x3000, 0x7fff, 0x8000, 0x8001, 0xffff} {
		for i := range floats {
			floats[i] = math.Float32frombits(uint32(i)<<16 | low)
		}
		encode(halves, floats)
		for i, f := range floats {
			if halves[i] != narrow(f) {
				t.Fatalf("%#x encodes to %T %#x, want %#x", math.Float32bits(f), halves[i], halves[i], narrow(f))
			}
		}
	}
}

func BenchmarkSum(b *testing.B) {
	for _, kind := range []Kind{Float64, Int32, Half, BHalf} {
		for _, n := range []int{8, 4 << 10, 256 << 10} {
			b.Run(fmt.Sprintf("%v/%d", kind, n), func(b *testing.B) {
				k, _ := Builtin(Sum, kind)
				left, right := make([]byte, n), make([]byte, n)
				b.SetBytes(int64(n))
				for b.Loop() {
					k.Apply(right, left, right)
				}
			})
		}
	}
}
