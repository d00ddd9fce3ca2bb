package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/gompirun/gompi/mpi"
)

// A checkpoint is a header, and then the whole box in row-major order. All numbers have 8 bytes and
// are little-endian. Nothing in it depends on the ranks that wrote it.
type header struct {
	Format [16]byte
	Box    shape
	Step   int
}

var (
	format     = [16]byte([]byte("gompi heat v1\n\x00\x00"))
	headerSize = int64(mpi.TypeOf[header]().Size())
)

// view shows the caller its block of the file, and returns the cells that go there: all but the halo.
func (b *block) view(f *mpi.File) (mpi.Buffer, error) {
	own := mpi.Slice(b.now).As(1, cell.Subarray(b.padded, b.size, []int{1, 1, 1}))
	return own, f.SetView(headerSize, cell, cell.Subarray(b.box[:], b.size, b.start))
}

// save replaces the checkpoint only once the new one is whole. The file lives where rank 0 of c runs.
func (b *block) save(c *mpi.Comm, name string) error {
	f, err := mpi.OpenFile(c, name+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	if err := errors.Join(b.write(c, f), f.Close()); err != nil || c.Rank() != 0 {
		return err
	}
	return os.Rename(name+".new", name)
}

func (b *block) write(c *mpi.Comm, f *mpi.File) error {
	var top mpi.Buffer
	if c.Rank() == 0 {
		top = mpi.Value(&header{format, b.box, b.step})
	}
	if _, err := f.WriteAll(top); err != nil {
		return err
	}
	own, err := b.view(f)
	if err != nil {
		return err
	}
	if _, err := f.WriteAll(own); err != nil {
		return err
	}
	return f.Sync()
}

func (b *block) load(c *mpi.Comm, name string) error {
	f, err := mpi.OpenFile(c, name, os.O_RDONLY)
	if err != nil {
		return err
	}
	return errors.Join(b.read(f, name), f.Close())
}

func (b *block) read(f *mpi.File, name string) error {
	size, err := f.Size()
	if err != nil {
		return err
	}
	var top header
	switch _, err := f.ReadAll(mpi.Value(&top)); {
	case err != nil:
		return err
	case top.Format != format:
		return fmt.Errorf("%s is not a checkpoint of this program; name another file", name)
	case top.Box != b.box:
		return fmt.Errorf("%s holds another box; go on with -size %v, or name another file", name, &top.Box)
	case size != headerSize+int64(b.box[0]*b.box[1]*b.box[2]*cell.Size()):
		return fmt.Errorf("%s has the wrong length, %d bytes, so it is damaged; remove it to start again", name, size)
	}
	own, err := b.view(f)
	if err != nil {
		return err
	}
	b.step = top.Step
	_, err = f.ReadAll(own)
	return err
}
