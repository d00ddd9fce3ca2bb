package abi

import (
	"math"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/device/cudaptr"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/mpi"
)

// A fault in a buffer's description travels inside it. So it is harmless
// where MPI ignores the buffer, and elsewhere the collective tells the other ranks.

// share is a buffer as C describes one.
type share struct {
	at    address
	count int
	typ   handle
}

var (
	errNullBuffer   = mpierr.New(mpi.ErrBuffer, "it is a null pointer")
	errAliased      = mpierr.New(mpi.ErrBuffer, "the same one is sent and received: pass MPI_IN_PLACE as the first")
	errNotCommitted = mpierr.New(mpi.ErrType, "it needs MPI_Type_commit first")
	errInPlace      = mpierr.New(mpi.ErrBuffer, "MPI_IN_PLACE is not allowed here")
)

func (s share) desc() buffer.Desc {
	t := types.find(s.typ)
	switch {
	case t != nil && t.item.Size() > 0 && s.at >= lowestValid && s.at != inPlace && uint(s.count) <= math.MaxInt32 && cudaptr.Find(s.at) == nil:
		return t.item.Repeat(pointer(s.at), s.count)
	case s.count == 0 && (t == nil || !t.committed): // programs rely on MPICH's allowing it
		return buffer.Desc{}
	case t == nil:
		return buffer.Invalid(mpierr.New(mpi.ErrType, "%s", complaint(types.noun, s.typ, typeNull)))
	case !t.committed:
		return buffer.Invalid(errNotCommitted)
	case s.at == inPlace:
		return buffer.Invalid(errInPlace)
	case s.at >= lowestValid:
		if memory := cudaptr.Find(s.at); memory != nil {
			return buffer.RawOnDevice(memory, s.count, t.layout)
		}
		return buffer.Raw(pointer(s.at), s.count, t.layout)
	}
	// MPI_BOTTOM is the null pointer too, and suits a datatype of absolute addresses.
	if lo, hi, _ := t.layout.Span(s.count); lo < hi && (s.at != 0 || lo < int(lowestValid)) {
		return buffer.Invalid(errNullBuffer)
	}
	return buffer.Raw(nil, s.count, t.layout)
}

// times describes n such buffers in a row.
func (s share) times(n int) buffer.Desc {
	if n > 1 {
		s.count = min(s.count, math.MaxInt/n) * n
	}
	return s.desc()
}

// advanced describes such a buffer some items further on.
func (s share) advanced(items int) share {
	if t := types.find(s.typ); t != nil {
		_, extent := t.layout.Extent()
		s.at += address(items * extent)
	}
	return s
}

// like describes a buffer of the same shape at another address, or this one for MPI_IN_PLACE.
func (s share) like(at address) share {
	if at != inPlace {
		s.at = at
	}
	return s
}

// packedAt returns the size bytes at a position in a buffer of limit bytes, and moves the position past them.
func packedAt(at address, limit int, position array, size int) (byteRange, error) {
	if position.check(1) != nil || at < lowestValid && size > 0 {
		return byteRange{}, errNullPointer
	}
	start := position.get(0)
	if start < 0 || size > limit-start {
		return byteRange{}, errorf(classTruncate, "%d bytes at position %d do not fit in a buffer of %d", size, start, limit)
	}
	position.set(0, start+size)
	return byteRange{at + address(start), size}, nil
}

func mpiPack(b buffer.Desc, at address, limit int, position array, _ *communicator) error {
	packed, err := packedAt(at, limit, position, b.Size())
	if err != nil {
		return err
	}
	return packed.write(b.Load)
}

func mpiUnpack(at address, limit int, position array, b buffer.Desc, _ *communicator) error {
	packed, err := packedAt(at, limit, position, b.Size())
	if err != nil {
		return err
	}
	return packed.read(b.Store)
}

func mpiPackSize(count int, t *dtype, _ *communicator) (int, error) {
	size, err := t.layout.Bytes(count)
	if err != nil {
		return 0, errorf(classCount, "%v", err)
	}
	return size, nil
}
