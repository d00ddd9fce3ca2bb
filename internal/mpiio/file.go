package mpiio

import (
	"sync"
	"sync/atomic"

	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/internal/mpierr"
)

// File is one rank's handle on an open file. It is safe from many goroutines,
// as long as all ranks make their collective calls in one order.
type File struct {
	comm *comm.Comm // the file's own
	name string
	mode Mode

	disk   *disk   // nil if this rank cannot reach the file
	server *server // nil but at serverRank
	path   string  // absolute; only at serverRank
	client client
	shared counter
	aggregation

	atomic, closed            atomic.Bool
	independents, collectives queue // accesses in the background

	mu      sync.Mutex
	layout  layout
	pointer int // the individual one, in etypes
}

var (
	errClosed     = mpierr.New(mpierr.File, "it has been closed")
	errSequential = mpierr.New(mpierr.UnsupportedOperation, "it was opened as sequential, so only the shared file pointer moves in it")
)

func (f *File) fail(call string, err error) error {
	if err == nil {
		return nil
	}
	return mpierr.In(classify(err), call, f.comm.Name())
}

// Group returns the ranks that opened f.
func (f *File) Group() comm.Group { return f.comm.Group() }

// Options returns the options in force.
func (f *File) Options() Options {
	return Options{SharedDisk: !f.served, BlockSize: f.blockSize, Aggregators: len(f.aggregators)}
}

func (f *File) currentLayout() layout {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.layout
}

// SetView changes what the rank sees of the file, and sets both file pointers to 0. It is collective.
// If a rank has refused its arguments, all fail.
func (f *File) SetView(v View, refused error) error {
	const call = "SetView"
	l, err := wholeFile, refused
	if err == nil {
		l, err = v.layout(f.mode&ReadOnly == 0)
	}
	if err = f.meet(call, err, "", 0, 0); err != nil {
		return f.fail(call, err)
	}
	f.mu.Lock()
	f.layout, f.pointer = l, 0
	f.mu.Unlock()
	_, err = f.fromServer(call, func() (int, error) { f.server.pointer.Store(0); return 0, nil })
	return f.fail(call, err)
}

// SharedByteOffset returns the byte of the file at which the shared pointer is, once all ranks have got here. It is collective.
func (f *File) SharedByteOffset(call string) (offset int, err error) {
	if err = f.meet(call, nil, "", 0, 0); err == nil {
		offset, err = f.fromServer(call, func() (int, error) { return f.ByteOffset(call, int(f.server.pointer.Load())) })
	}
	return offset, f.fail(call, err)
}

func flag(set bool) int {
	if set {
		return 1
	}
	return 0
}

// Size returns the file's size in bytes.
func (f *File) Size() (int, error) {
	size, err := f.size("Size")
	return size, f.fail("Size", err)
}

func (f *File) size(call string) (int, error) {
	switch {
	case f.closed.Load():
		return 0, errClosed
	case f.disk == nil:
		return f.client.ask(call, request{verb: sizeVerb})
	}
	return f.disk.size()
}

// Truncate sets the file's size. It is collective.
func (f *File) Truncate(size int) error { return f.resize("Truncate", size, (*disk).truncate) }

// Preallocate takes the disk space for the first size bytes. It is collective.
func (f *File) Preallocate(size int) error { return f.resize("Preallocate", size, (*disk).preallocate) }

func (f *File) resize(call string, size int, change func(*disk, int) error) error {
	err := f.mode.allows(true)
	if size < 0 {
		err = mpierr.New(mpierr.Arg, "size %d is negative", size)
	} else if f.mode&Sequential != 0 {
		err = errSequential
	}
	if err = f.meet(call, err, "size", size, 0); err == nil {
		_, err = f.fromServer(call, func() (int, error) { return 0, change(f.disk, size) })
	}
	return f.fail(call, err)
}

// Sync puts what all ranks have written on the disk, and lets each read it. It is collective.
func (f *File) Sync() error {
	const call = "Sync"
	if err := f.meet(call, nil, "", 0, 0); err != nil {
		return f.fail(call, err)
	}
	var err error
	if f.disk != nil {
		err = f.disk.sync()
	}
	return f.fail(call, f.agree(call, err))
}

// SetAtomic turns atomic mode on or off. It is collective.
func (f *File) SetAtomic(on bool) error {
	const call = "SetAtomic"
	err := f.meet(call, nil, "setting", flag(on), 0)
	if err == nil {
		f.atomic.Store(on)
	}
	return f.fail(call, err)
}

// Atomic reports whether f is in atomic mode.
func (f *File) Atomic() bool { return f.atomic.Load() }
