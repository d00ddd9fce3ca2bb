package abi

import (
	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/mpiio"
	"github.com/gompirun/gompi/mpi"
)

// An access says which of the calls that read or write a file is meant.
type access struct {
	mpiio.Access
	share share
}

func reading(s share) access { return access{mpiio.Access{Call: "Read", Pointer: mpiio.Individual}, s} }

func writing(s share) access {
	return access{mpiio.Access{Call: "Write", Write: true, Pointer: mpiio.Individual}, s}
}

// describe adds the buffer. A fault in its conversion travels inside it.
func (f *file) describe(a access) mpiio.Access {
	if a.Buffer = a.share.desc(); a.Buffer.Size() > 0 {
		var err error
		if a.Conversion, err = f.currentView().representation.conversion(a.share); err != nil {
			a.Buffer = buffer.Invalid(mpierr.New(mpierr.Conversion, "%w", err))
		}
	}
	return a.Access
}

func (a access) at(offset int) access {
	a.Pointer, a.Offset = mpiio.Explicit, offset
	return a
}

func (a access) shared() access {
	a.Pointer = mpiio.Shared
	return a
}

func (a access) all() access {
	a.Collective = true
	return a
}

func movedStatus(bytes int) comm.Status {
	return comm.Status{Source: mpi.AnySource, Tag: mpi.AnyTag, Bytes: bytes}
}

func (f *file) do(a access, out status) error {
	bytes, err := f.core.Do(f.describe(a))
	out.fill(movedStatus(bytes))
	return err
}

// start refuses an independent access at once. A collective one must run, to tell the other ranks.
func (f *file) start(a access) (handle, error) {
	described := f.describe(a)
	if err := f.core.Check(described); err != nil && !a.Collective {
		return requestNull, err
	}
	return newRequest(&f.object, f.core.Start(described)), nil
}

// begin does all of a split collective, which the standard allows.
func (f *file) begin(a access) error {
	f.mu.Lock()
	open := f.split != nil
	f.mu.Unlock()
	if open {
		return errorf(classIo, "another split collective has begun on the file, and not ended")
	}
	bytes, err := f.core.Do(f.describe(a))
	f.mu.Lock()
	defer f.mu.Unlock()
	if err == nil {
		f.split = &bytes
	}
	return err
}

func endSplitAccess(f *file, out status) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.split == nil {
		return errorf(classIo, "no split collective has begun on the file")
	}
	out.fill(movedStatus(*f.split))
	f.split = nil
	return nil
}

func mpiFileRead(f *file, s share, out status) error { return f.do(reading(s), out) }
func mpiFileIread(f *file, s share) (handle, error)  { return f.start(reading(s)) }

func mpiFileReadAll(f *file, s share, out status) error { return f.do(reading(s).all(), out) }
func mpiFileIreadAll(f *file, s share) (handle, error)  { return f.start(reading(s).all()) }
func mpiFileReadAllBegin(f *file, s share) error        { return f.begin(reading(s).all()) }

func mpiFileReadAt(f *file, offset int, s share, out status) error {
	return f.do(reading(s).at(offset), out)
}
func mpiFileIreadAt(f *file, offset int, s share) (handle, error) {
	return f.start(reading(s).at(offset))
}

func mpiFileReadAtAll(f *file, offset int, s share, out status) error {
	return f.do(reading(s).at(offset).all(), out)
}
func mpiFileIreadAtAll(f *file, offset int, s share) (handle, error) {
	return f.start(reading(s).at(offset).all())
}
func mpiFileReadAtAllBegin(f *file, offset int, s share) error {
	return f.begin(reading(s).at(offset).all())
}

func mpiFileReadShared(f *file, s share, out status) error { return f.do(reading(s).shared(), out) }
func mpiFileIreadShared(f *file, s share) (handle, error)  { return f.start(reading(s).shared()) }

func mpiFileReadOrdered(f *file, s share, out status) error {
	return f.do(reading(s).shared().all(), out)
}
func mpiFileReadOrderedBegin(f *file, s share) error { return f.begin(reading(s).shared().all()) }

func mpiFileWrite(f *file, s share, out status) error { return f.do(writing(s), out) }
func mpiFileIwrite(f *file, s share) (handle, error)  { return f.start(writing(s)) }

func mpiFileWriteAll(f *file, s share, out status) error { return f.do(writing(s).all(), out) }
func mpiFileIwriteAll(f *file, s share) (handle, error)  { return f.start(writing(s).all()) }
func mpiFileWriteAllBegin(f *file, s share) error        { return f.begin(writing(s).all()) }

func mpiFileWriteAt(f *file, offset int, s share, out status) error {
	return f.do(writing(s).at(offset), out)
}
func mpiFileIwriteAt(f *file, offset int, s share) (handle, error) {
	return f.start(writing(s).at(offset))
}

func mpiFileWriteAtAll(f *file, offset int, s share, out status) error {
	return f.do(writing(s).at(offset).all(), out)
}
func mpiFileIwriteAtAll(f *file, offset int, s share) (handle, error) {
	return f.start(writing(s).at(offset).all())
}
func mpiFileWriteAtAllBegin(f *file, offset int, s share) error {
	return f.begin(writing(s).at(offset).all())
}

func mpiFileWriteShared(f *file, s share, out status) error { return f.do(writing(s).shared(), out) }
func mpiFileIwriteShared(f *file, s share) (handle, error)  { return f.start(writing(s).shared()) }

func mpiFileWriteOrdered(f *file, s share, out status) error {
	return f.do(writing(s).shared().all(), out)
}
func mpiFileWriteOrderedBegin(f *file, s share) error { return f.begin(writing(s).shared().all()) }
