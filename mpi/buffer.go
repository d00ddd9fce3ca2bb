package mpi

import (
	"slices"
	"unsafe"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/mpierr"
)

// Buffer describes memory that a call reads or writes. It is small, and building
// one allocates nothing. The zero Buffer is empty: pass it where a call ignores a buffer.
type Buffer buffer.Desc

func (b Buffer) desc() buffer.Desc { return buffer.Desc(b) }

// Slice returns a Buffer over s. T is a number, a bool, or an array or struct of
// those; a T that holds pointers makes calls fail with [ErrType].
func Slice[T any](s []T) Buffer { return Buffer(buffer.Slice(s)) }

// Value returns a Buffer over *p. T is as for [Slice].
func Value[T any](p *T) Buffer {
	if p == nil {
		return Buffer(buffer.Invalid(errNilValue))
	}
	return Slice(unsafe.Slice(p, 1))
}

var errNilValue = mpierr.New(mpierr.Buffer, "Value was given a nil pointer")

// As returns a Buffer of count items of t, from the start of b. They must lie inside b.
func (b Buffer) As(count int, t *Datatype) Buffer {
	if t == nil || t.layout == nil {
		return Buffer(buffer.Invalid(t.failure()))
	}
	return Buffer(b.desc().As(count, t.layout))
}

// Len returns the number of items: the length of the slice, or the count given to As.
func (b Buffer) Len() int { return b.desc().Count() }

// Size returns the number of bytes that b takes in a message, or when packed.
func (b Buffer) Size() int { return b.desc().Size() }

// Blocks is a buffer for each rank, as the collectives that end in v need.
type Blocks buffer.Blocks

func (b Blocks) blocks() buffer.Blocks { return buffer.Blocks(b) }

// Split divides b into blocks: rank i's has counts[i] items and starts at item
// displs[i]. If displs is nil the blocks lie end to end. Neither slice is copied.
func (b Buffer) Split(counts, displs []int) Blocks { return Blocks(b.desc().Split(counts, displs)) }

// Parts makes Blocks of separate buffers, which may differ in type. With them,
// Alltoallv is MPI_Alltoallw. Their contents are copied, which Split avoids.
func Parts(parts ...Buffer) Blocks {
	descs := make([]buffer.Desc, len(parts))
	for i, part := range parts {
		descs[i] = part.desc()
	}
	return Blocks(buffer.Parts(descs))
}

// Pack appends b's contents to packed, in the form that a message has on every architecture.
func Pack(packed []byte, b Buffer) ([]byte, error) {
	grown := slices.Grow(packed, b.Size())[:len(packed)+b.Size()]
	if err := b.desc().Err(); err != nil {
		return packed, inCall("Pack", err)
	}
	if err := b.desc().Load(grown[len(packed):]); err != nil {
		return packed, inCall("Pack", err)
	}
	return grown, nil
}

// Unpack fills b from the start of packed, and returns the rest.
func Unpack(packed []byte, b Buffer) (rest []byte, err error) {
	if err := b.desc().Err(); err != nil {
		return packed, inCall("Unpack", err)
	}
	if len(packed) < b.Size() {
		e := mpierr.In(mpierr.New(mpierr.Truncate, "%d bytes are left, and the buffer needs %d", len(packed), b.Size()), "Unpack", "")
		e.Sent, e.Room = len(packed), b.Size()
		return packed, e
	}
	if err := b.desc().Store(packed[:b.Size()]); err != nil {
		return packed, inCall("Unpack", err)
	}
	return packed[b.Size():], nil
}
