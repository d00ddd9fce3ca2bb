package datatype

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/gompirun/gompi/internal/reduce"
)

var char, double = Basic(reduce.Int8), Basic(reduce.Float64)

func pack[T any](items ...T) []byte {
	t := must(For[T]())
	wire := make([]byte, len(items)*t.Size())
	t.Pack(wire, unsafe.Pointer(&items[0]), len(items))
	return wire
}

func TestBounds(t *testing.T) {
	doubleChar := must(Struct([]int{1, 1}, []int{0, 8}, []*Type{double, char}))
	marked := must(Resized(-3, 9, Basic(reduce.Int32)))
	for name, c := range map[string]struct {
		t    *Type
		want [5]int // size, lower bound, extent, true lower bound, true extent
	}{
		"padded struct":    {doubleChar, [5]int{9, 0, 16, 0, 9}},
		"backwards vector": {must(Vector(3, 1, -2, doubleChar)), [5]int{27, -64, 80, -64, 73}},
		"resized twice":    {must(Contiguous(2, marked)), [5]int{8, -3, 18, 0, 13}},
		"bounds by hand":   {must(Struct([]int{1, 1}, []int{0, 64}, []*Type{marked, double})), [5]int{12, -3, 9, 0, 72}},
		"empty block":      {must(Indexed([]int{0, 2}, []int{-9, 1}, double)), [5]int{16, 8, 16, 8, 16}},
		"subarray":         {must(Subarray([]int{4, 5}, []int{2, 2}, []int{1, 1}, RowMajor, char)), [5]int{4, 0, 20, 6, 7}},
		"MPI_DOUBLE_INT":   {Basic(reduce.PairOf(reduce.Float64, reduce.Int32)), [5]int{12, 0, 16, 0, 12}},
		"MPI_SHORT_INT":    {Basic(reduce.PairOf(reduce.Int16, reduce.Int32)), [5]int{6, 0, 8, 0, 8}},
		"huge":             {must(Vector(1<<40, 1, 2, double)), [5]int{1 << 43, 0, 1<<44 - 8, 0, 1<<44 - 8}},
	} {
		got := [5]int{c.t.Size()}
		got[1], got[2] = c.t.Extent()
		got[3], got[4] = c.t.TrueExtent()
		if got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	refused := func(cause string) func(*Type, error) {
		return func(_ *Type, err error) {
			t.Helper()
			if err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("got %v, want %q", err, cause)
			}
		}
	}
	refused("negative")(Vector(2, -1, 1, double))
	refused("overflow")(Contiguous(1<<61, double))
	refused("overflow")(Vector(2, 1, math.MinInt, double))
	refused("overflow")(Hindexed([]int{1, 1}, []int{math.MinInt, 8}, double))
	refused("overflow")(Resized(math.MaxInt, 1, double))
	refused("overflow")(Subarray([]int{1 << 32, 1 << 32}, []int{1, 1}, []int{0, 0}, RowMajor, char))
	refused("do not fit")(Subarray([]int{4}, []int{2}, []int{3}, RowMajor, char))
	refused("1 displacements")(Indexed([]int{1, 1}, []int{0}, char))
	refused("field Name")(For[[2]struct{ Name string }]())
	_, _, err := must(Resized(0, 1<<62, char)).Span(4)
	refused("overflow")(nil, err)
	_, _, err = ParseLayout(bytes.Repeat(appendInts(nil, 0, 0, 0, 1, 0, 1, 0), 1<<20/7))
	refused("nest")(nil, err)
}

func TestGoStructsSendNoPadding(t *testing.T) {
	type particle struct {
		Live bool
		ID   [2]uint16
		_    int32
		Mass reduce.BFloat16
		n    int
	}
	got := pack(particle{Live: true, ID: [2]uint16{0x0102, 3}, Mass: reduce.NewBFloat16(1), n: 4})
	if want := []byte{1, 2, 1, 3, 0, 0x80, 0x3f, 4, 0, 0, 0, 0, 0, 0, 0}; !bytes.Equal(got, want) {
		t.Errorf("got % x, want % x", got, want)
	}
	if n, whole := must(For[particle]()).Elements(15 + 4); n != 7 || whole {
		t.Errorf("a message cut inside its eighth element has %d, whole %t", n, whole)
	}
	if kind := must(For[struct{ X, Y [2]reduce.Float16 }]()).Kind(); kind != reduce.Half {
		t.Errorf("kind %v, want float16", kind)
	}
}

func TestSharedTypesKeepLayoutsSmall(t *testing.T) {
	dt := char
	for range 50 {
		dt = must(Hindexed([]int{1, 1}, []int{0, 1}, dt))
	}
	layout := dt.AppendLayout(nil)
	if parsed, _, err := ParseLayout(layout); err != nil || len(layout) > 1000 || parsed.Size() != 1<<50 {
		t.Errorf("%d bytes parsed as %v, %v", len(layout), parsed, err)
	}
	for n := range layout {
		if _, _, err := ParseLayout(layout[:n]); err == nil {
			t.Fatalf("the first %d bytes were accepted", n)
		}
	}
}

func TestBuiltinKernels(t *testing.T) {
	type best struct {
		Value float32
		Rank  int
	}
	k, err := must(For[[2]best]()).Kernel(reduce.MaxLoc)
	if err != nil {
		t.Fatal(err)
	}
	got := pack(best{1, 0}, best{5, 7})
	if k.Apply(got, got, pack(best{2, 1}, best{5, 6})); !bytes.Equal(got, pack(best{2, 1}, best{5, 6})) {
		t.Errorf("MaxLoc gave % x", got)
	}
	for op, dt := range map[reduce.Op]*Type{reduce.Sum: must(For[best]()), reduce.MinLoc: must(For[[3]int32]())} {
		if _, err := dt.Kernel(op); err == nil {
			t.Errorf("%v on %v was accepted", op, dt)
		}
	}
}

func TestUserKernelsSeeMemoryLayout(t *testing.T) {
	type padded struct {
		N    int64
		Flag bool
	}
	checkUserKernel(t, int32(7), int32(2), func(a, b int32) int32 { return a - b })
	checkUserKernel(t, padded{7, true}, padded{2, false}, func(a, b padded) padded { return padded{a.N - b.N, a.Flag} })
}

func checkUserKernel[T any](t *testing.T, a, b T, op func(a, b T) T) {
	k := must(For[T]()).UserKernel(func(in, inout unsafe.Pointer, count int) {
		left, right := unsafe.Slice((*T)(in), count), unsafe.Slice((*T)(inout), count)
		for i := range right {
			right[i] = op(left[i], right[i])
		}
	}, false)
	many := func(v T) []byte { return pack(slices.Repeat([]T{v}, 20_000)...) }
	for dst := range 3 {
		buffers := [][]byte{many(a), many(b), many(a)}
		if k.Apply(buffers[dst], buffers[0], buffers[1]); !bytes.Equal(buffers[dst], many(op(a, b))) {
			t.Errorf("%T into buffer %d: wrong result", a, dst)
		}
	}
}

func BenchmarkPack(b *testing.B) {
	const count = 4096
	picks := make([]int, 2000)
	for i := range picks {
		picks[i] = 3 * (i * 7919 % 20000)
	}
	for name, dt := range map[string]*Type{
		"face":   must(Subarray([]int{48, 48, 48}, []int{48, 48, 2}, []int{0, 0, 1}, RowMajor, double)),
		"atoms":  must(Indexed(slices.Repeat([]int{3}, len(picks)), picks, double)),
		"column": must(Vector(count, 1, 4, double)),
		"rows":   must(Vector(count/64, 64, 128, double)),
		"struct": must(For[[count]struct {
			ID       int32
			Position [3]float64
			Live     bool
		}]()),
	} {
		b.Run(name, func(b *testing.B) {
			memory, wire := make([]byte, dt.extent()), make([]byte, dt.Size())
			b.SetBytes(int64(len(wire)))
			for b.Loop() {
				dt.Pack(wire, unsafe.Pointer(&memory[0]), 1)
			}
		})
	}
}
