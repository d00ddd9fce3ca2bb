package conformance

import (
	"unsafe"

	"github.com/gompirun/gompi/mpi"
)

type particle struct {
	Alive    bool
	Position [3]float64
	Charge   int16
	Phase    complex64
	Kind     uint8
}

// arrives passes values to the next rank, which may have another architecture.
func arrives[T any](c *mpi.Comm, values ...T) {
	left, right := neighbours(c)
	in := make([]T, len(values))
	equal(get(c.Sendrecv(mpi.Slice(values), right, 0, mpi.Slice(in), left, 0)).Count, len(values))
	equal(in, values)
}

// picks checks that count items of t select the given cells, on the way out and on the way in.
func picks(c *mpi.Comm, count int, t *mpi.Datatype, cells ...int64) {
	const size = 30
	left, right := neighbours(c)
	dense := make([]int64, len(cells))
	get(c.Sendrecv(mpi.Slice(ramp(size, 0)).As(count, t), right, 0, mpi.Slice(dense), left, 0))
	equal(dense, cells)

	sparse, want := make([]int64, size), make([]int64, size)
	for _, cell := range cells {
		want[cell] = cell
	}
	equal(get(c.Sendrecv(mpi.Slice(dense), right, 0, mpi.Slice(sparse).As(count, t), left, 0)).Count, count)
	equal(sparse, want)
}

var datatypeRules = []rule{
	{"datatype/every element keeps its value", 1, func(c *mpi.Comm) {
		type celsius float32
		arrives(c, true, false)
		arrives[int8](c, -2, 3)
		arrives[int16](c, -258, 3)
		arrives[int32](c, -0x01020304, 3)
		arrives(c, -0x0102030405060708, 3)
		arrives[uint16](c, 0x0102)
		arrives[uint32](c, 0x01020304)
		arrives[uint64](c, 0x0102030405060708)
		arrives[celsius](c, 36.6)
		arrives(c, 1e-300, -2.5)
		arrives[complex64](c, 1+2i)
		arrives(c, 1e200-2i)
		arrives(c, mpi.NewFloat16(1.5))
		arrives(c, mpi.NewBFloat16(-3))
		arrives(c, particle{true, [3]float64{1, 2, 3}, -300, 4i, 5}, particle{Charge: 1})
	}},
	{"datatype/constructors select the standard's cells", 1, func(c *mpi.Comm) {
		cell := mpi.TypeOf[int64]()
		picks(c, 2, cell.Contiguous(2), 0, 1, 2, 3)
		picks(c, 2, cell.Vector(2, 2, 3), 0, 1, 3, 4, 5, 6, 8, 9)
		picks(c, 1, cell.Hvector(3, 1, 16), 0, 2, 4)
		picks(c, 1, cell.Indexed([]int{1, 2}, []int{7, 2}), 7, 2, 3)
		picks(c, 1, cell.Hindexed([]int{2, 1}, []int{8, 80}), 1, 2, 10)
		picks(c, 1, cell.Subarray([]int{5, 6}, []int{2, 3}, []int{1, 2}), 8, 9, 10, 14, 15, 16)
		picks(c, 2, cell.Vector(3, 1, 4).Resized(0, 8), 0, 4, 8, 1, 5, 9)
		picks(c, 1, cell.Vector(2, 1, 2).Vector(2, 1, 3), 0, 2, 9, 11)
	}},
	{"datatype/Struct selects fields", 1, func(c *mpi.Comm) {
		left, right := neighbours(c)
		var p particle
		moving := mpi.Struct(
			mpi.Field{Offset: int(unsafe.Offsetof(p.Position)), Count: 3, Type: mpi.TypeOf[float64]()},
			mpi.Field{Offset: int(unsafe.Offsetof(p.Charge)), Count: 1, Type: mpi.TypeOf[int16]()},
		).Resized(0, int(unsafe.Sizeof(p)))
		equal(moving.Size(), 26)
		out, in := []particle{{true, [3]float64{1, 2, 3}, 4, 5, 6}, {Charge: 7}}, []particle{{Kind: 9}, {}}
		get(c.Sendrecv(mpi.Slice(out).As(2, moving), right, 0, mpi.Slice(in).As(2, moving), left, 0))
		equal(in, []particle{{Position: [3]float64{1, 2, 3}, Charge: 4, Kind: 9}, {Charge: 7}})
	}},
	{"datatype/Scatter deals out columns", 1, func(c *mpi.Comm) {
		n := c.Size()
		column, own := mpi.TypeOf[int64]().Vector(3, 1, n).Resized(0, 8), make([]int64, 3)
		must(c.Scatter(mpi.Slice(ramp(3*n, 0)).As(n, column), mpi.Slice(own), 0))
		equal(own, tabulate(3, func(row int) int64 { return int64(row*n + c.Rank()) }))
	}},
	{"datatype/packed bytes are a message", 1, func(c *mpi.Comm) {
		left, right := neighbours(c)
		packed := get(mpi.Pack(get(mpi.Pack(nil, mpi.Slice([]int16{0x0102}))), strided.array(ramp(3, 5)).Buffer))
		equal(packed[:3], []byte{2, 1, 5})
		get(c.Sendrecv(mpi.Slice(packed), right, 0, mpi.Slice(packed), left, 0))
		var head int16
		tail := make([]int64, 3)
		rest := get(mpi.Unpack(get(mpi.Unpack(packed, mpi.Value(&head))), mpi.Slice(tail)))
		equal(head, 0x0102)
		equal(tail, ramp(3, 5))
		fails(errorOf(mpi.Unpack(rest, mpi.Value(&head))), mpi.ErrTruncate)
	}},
	{"datatype/a type cannot reach outside its buffer", 1, func(c *mpi.Comm) {
		b, cell := mpi.Slice(make([]int64, 4)), mpi.TypeOf[int64]()
		fails(c.Send(b.As(1, cell.Vector(2, 1, 4)), 0, 0), mpi.ErrBuffer)
		fails(c.Send(b.As(1, cell.Vector(2, 1, -1)), 0, 0), mpi.ErrBuffer)
		fails(c.Send(b.As(-1, cell), 0, 0), mpi.ErrCount)
		fails(c.Send(b.As(1<<62, cell), 0, 0), mpi.ErrCount)
		fails(c.Send(b.As(1, cell.Contiguous(-1).Resized(0, 8)), 0, 0), mpi.ErrType)
		fails(c.Send(b.As(1, nil), 0, 0), mpi.ErrType)
		fails(mpi.TypeOf[*int]().Err(), mpi.ErrType)
	}},
}
