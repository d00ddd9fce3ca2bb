package mpiio

import (
	"io"

	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/internal/mpierr"
)

// advance moves the shared pointer, and returns where it was.
func (f *File) advance(call string, etypes int) (int, error) {
	if pointer := f.shared.reach(f.comm); pointer != nil {
		return fetchAndAdd(pointer, etypes), nil
	}
	return f.client.ask(call, request{verb: advanceVerb, number: etypes})
}

// advanceInOrder is advance by every rank in turn. It is collective.
func (f *File) advanceInOrder(call string, etypes int) (int, error) {
	shares := make([]int, f.comm.Size())
	if err := comm.GatherValues(f.comm, call, etypes, shares); err != nil {
		return 0, err
	}
	before, total := 0, 0
	for rank, share := range shares {
		if total += share; rank < f.comm.Rank() {
			before = total
		}
	}
	start, err := f.fromServer(call, func() (int, error) { return f.advance(call, total) })
	return start + before, err
}

// Position returns the individual or the shared pointer, in etypes.
func (f *File) Position(call string, p Pointer) (int, error) {
	switch {
	case f.closed.Load():
		return 0, f.fail(call, errClosed)
	case p == Shared:
		offset, err := f.advance(call, 0)
		return offset, f.fail(call, err)
	case f.mode&Sequential != 0:
		return 0, f.fail(call, errSequential)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.pointer, nil
}

// Seek sets the individual or the shared pointer as io.Seeker does, but in etypes. For the shared one it is collective.
func (f *File) Seek(call string, p Pointer, offset, whence int) (position int, err error) {
	switch {
	case f.closed.Load():
		err = errClosed
	case f.mode&Sequential != 0:
		err = errSequential
	case p == Shared:
		if err = f.meet(call, nil, "offset and whence", offset, whence); err == nil {
			position, err = f.fromServer(call, func() (int, error) { return f.seek(call, p, offset, whence) })
		}
	default:
		position, err = f.seek(call, p, offset, whence)
	}
	return position, f.fail(call, err)
}

func (f *File) seek(call string, p Pointer, offset, whence int) (position int, err error) {
	switch whence {
	case io.SeekStart:
	case io.SeekCurrent:
		position, err = f.Position(call, p)
	case io.SeekEnd:
		position, err = f.size(call)
		position = f.currentLayout().end(position)
	default:
		err = mpierr.New(mpierr.Arg, "%d is not a place to seek from", whence)
	}
	if position += offset; err == nil && position < 0 {
		err = mpierr.New(mpierr.Arg, "offset %d lies before the start of the view", position)
	}
	if err != nil {
		return 0, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if p == Shared {
		f.server.pointer.Store(int64(position))
	} else {
		f.pointer = position
	}
	return position, nil
}

// ByteOffset returns the byte of the file at which an offset of the view lies.
func (f *File) ByteOffset(call string, offset int) (int, error) {
	l := f.currentLayout()
	if l.tile.Size() == 0 && offset >= 0 {
		return l.start, nil
	}
	position, err := l.position(offset, 1)
	if err != nil {
		return 0, f.fail(call, err)
	}
	return l.locate(position), nil
}
