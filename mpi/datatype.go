package mpi

import (
	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/datatype"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/reduce"
)

// Float16 is an IEEE 754 half-precision number. Its method Float32 widens it.
type Float16 = reduce.Float16

// BFloat16 is the top half of a float32. Its method Float32 widens it.
type BFloat16 = reduce.BFloat16

// NewFloat16 rounds f to the nearest Float16.
func NewFloat16(f float32) Float16 { return reduce.NewFloat16(f) }

// NewBFloat16 rounds f to the nearest BFloat16.
func NewBFloat16(f float32) BFloat16 { return reduce.NewBFloat16(f) }

// Datatype says where the elements of one item lie in memory, so that [Buffer.As]
// can pick a column or a face out of an array. Start from [TypeOf] or [Struct].
//
// A Datatype is immutable, and needs no commit and no free. One made from
// invalid arguments passes its error to whatever is made from it.
type Datatype struct {
	layout *datatype.Type
	err    *Error
}

// TypeOf returns the datatype of one T, which is as for [Slice].
func TypeOf[T any]() *Datatype {
	layout, err := buffer.TypeOf[T]()
	return &Datatype{layout, err}
}

func newDatatype(layout *datatype.Type, err error) *Datatype {
	if err != nil {
		return &Datatype{err: mpierr.New(mpierr.Type, "%w", err)}
	}
	return &Datatype{layout: layout}
}

func (t *Datatype) failure() *Error {
	if t == nil || t.layout == nil && t.err == nil {
		return mpierr.New(mpierr.Type, "it was not made by TypeOf or Struct")
	}
	return t.err
}

// Err says why t is invalid, or returns nil.
func (t *Datatype) Err() error {
	if err := t.failure(); err != nil {
		return err
	}
	return nil
}

func (t *Datatype) derive(build func(*datatype.Type) (*datatype.Type, error)) *Datatype {
	if err := t.failure(); err != nil {
		return &Datatype{err: err}
	}
	return newDatatype(build(t.layout))
}

// Contiguous returns count items of t in a row.
func (t *Datatype) Contiguous(count int) *Datatype {
	return t.derive(func(old *datatype.Type) (*datatype.Type, error) { return datatype.Contiguous(count, old) })
}

// Vector returns count blocks of blockLen items of t, whose starts are stride items apart.
func (t *Datatype) Vector(count, blockLen, stride int) *Datatype {
	return t.derive(func(old *datatype.Type) (*datatype.Type, error) { return datatype.Vector(count, blockLen, stride, old) })
}

// Hvector is Vector with the stride in bytes.
func (t *Datatype) Hvector(count, blockLen, stride int) *Datatype {
	return t.derive(func(old *datatype.Type) (*datatype.Type, error) {
		return datatype.Hvector(count, blockLen, stride, old)
	})
}

// Indexed returns blocks of t: block i has blockLens[i] items and starts at item displs[i].
func (t *Datatype) Indexed(blockLens, displs []int) *Datatype {
	return t.derive(func(old *datatype.Type) (*datatype.Type, error) { return datatype.Indexed(blockLens, displs, old) })
}

// Hindexed is Indexed with the displacements in bytes.
func (t *Datatype) Hindexed(blockLens, displs []int) *Datatype {
	return t.derive(func(old *datatype.Type) (*datatype.Type, error) { return datatype.Hindexed(blockLens, displs, old) })
}

// Subarray returns a box of subsizes at starts, inside a row-major array of t
// with the given sizes. For a column-major array, reverse all three.
func (t *Datatype) Subarray(sizes, subsizes, starts []int) *Datatype {
	return t.derive(func(old *datatype.Type) (*datatype.Type, error) {
		return datatype.Subarray(sizes, subsizes, starts, datatype.RowMajor, old)
	})
}

// Distribution deals one dimension of an array, of Size items, out to the Ranks ranks along one dimension
// of a grid. Blocks of Block items go to each in turn. If Block is 0, each gets one block.
type Distribution struct {
	Size, Ranks, Block int
}

// Darray returns rank's share of a row-major array of t that is distributed over a grid of ranks.
// As the filetype of [File.SetView], it lets each rank read or write its share of one file.
func (t *Datatype) Darray(rank int, dims ...Distribution) *Datatype {
	own := make([]datatype.Distribution, len(dims))
	for i, d := range dims {
		own[i] = datatype.Distribution(d)
	}
	return t.derive(func(old *datatype.Type) (*datatype.Type, error) {
		return datatype.Darray(rank, own, datatype.RowMajor, old)
	})
}

// Resized returns t with another lower bound and extent, in bytes. The extent is the step from one item to the next.
func (t *Datatype) Resized(lb, extent int) *Datatype {
	return t.derive(func(old *datatype.Type) (*datatype.Type, error) { return datatype.Resized(lb, extent, old) })
}

// Field is Count items of Type, Offset bytes into a [Struct].
type Field struct {
	Offset int
	Count  int
	Type   *Datatype
}

// Struct returns a datatype of the given fields. A whole Go struct needs none: use [Slice] or [TypeOf].
func Struct(fields ...Field) *Datatype {
	counts, offsets, types := make([]int, len(fields)), make([]int, len(fields)), make([]*datatype.Type, len(fields))
	for i, field := range fields {
		if err := field.Type.failure(); err != nil {
			return &Datatype{err: err}
		}
		counts[i], offsets[i], types[i] = field.Count, field.Offset, field.Type.layout
	}
	return newDatatype(datatype.Struct(counts, offsets, types))
}

// Size returns the bytes of data in one item, without gaps. It is 0 if t is invalid.
func (t *Datatype) Size() int {
	if t.failure() != nil {
		return 0
	}
	return t.layout.Size()
}

// Extent returns t's lower bound, and the step from one item to the next, in bytes.
func (t *Datatype) Extent() (lb, extent int) {
	if t.failure() != nil {
		return 0, 0
	}
	return t.layout.Extent()
}

func (t *Datatype) String() string {
	if t.failure() != nil {
		return "invalid datatype"
	}
	return t.layout.String()
}
