package pblas

import (
	"fmt"
	"log"

	"github.com/gompirun/gompi/blas/pblas/internal/npy"
	"github.com/gompirun/gompi/mpi"
)

// Header describes the matrix in an .npy file.
type Header struct {
	Rows, Cols int
	Float32    bool // the elements are float32 or float16
	Fortran    bool // the file holds column after column
	Vector     bool // the array has one dimension, and Cols is 1
}

// ReadHeader describes a file that [Load] can read, so that a grid can be made to suit it.
// It is collective, and only rank 0 needs the file.
func ReadHeader(c *mpi.Comm, path string) (Header, error) {
	file, h, problem := openOnRoot(c, path)
	if file != nil {
		defer file.Close()
	}
	return shareHeader(c, "ReadHeader", h, 0, problem)
}

func openOnRoot(c *mpi.Comm, path string) (*npy.Reader, Header, error) {
	if c.Rank() != 0 {
		return nil, Header{}, nil
	}
	file, err := npy.Open(path)
	if err != nil {
		return nil, Header{}, err
	}
	return file, Header{file.Rows, file.Cols, file.Kind == 'f' && file.Size <= 4, file.Fortran, file.Vector}, nil
}

func shareHeader(c *mpi.Comm, call string, h Header, root int, problem error) (Header, error) {
	if err := agree(c, call, problem); err != nil {
		return Header{}, err
	}
	err := c.Bcast(mpi.Value(&h), root)
	return h, err
}

// Load reads a matrix from one of NumPy's .npy files, or from a member of an archive, as in
// "data.npz:x". It converts floats, integers and bools to T, and takes a vector as a column.
// It logs a warning if the file is longer than its matrix. It is collective. Only rank 0
// needs the file, and it passes the matrix on a few megabytes at a time.
func Load[T Float](g *Grid, path string) (*Matrix[T], error) { return load[T](g, "Load", path, false) }

// LoadRow is [Load], but takes a vector as a row.
func LoadRow[T Float](g *Grid, path string) (*Matrix[T], error) {
	return load[T](g, "LoadRow", path, true)
}

func load[T Float](g *Grid, call, path string, asRow bool) (_ *Matrix[T], err error) {
	defer g.watch()(&err)
	file, h, problem := openOnRoot(g.comm, path)
	if file != nil {
		defer file.Close()
		if file.Surplus > 0 {
			log.Printf("pblas: warning: %s has %d bytes after its %d×%d matrix, which are ignored; is its shape right?", path, file.Surplus, h.Rows, h.Cols)
		}
	}
	if h, err = shareHeader(g.comm, fmt.Sprintf("%s[%T]", call, T(0)), h, 0, problem); err != nil {
		return nil, err
	}
	if h.Vector && asRow {
		h.Rows, h.Cols = h.Cols, h.Rows
	}
	return receiveMatrix(g, h, 0, func(next []T) error { return npy.Read(file, next) })
}

// Save writes the matrix as an .npy file in C order. It is collective. Only rank 0
// writes, a few megabytes at a time, and the file appears whole or not at all.
func (m *Matrix[T]) Save(path string) error { return m.save(path, m.rows, m.cols) }

// SaveVector is [Matrix.Save], but writes the elements as an array of one dimension.
func (m *Matrix[T]) SaveVector(path string) error { return m.save(path, m.rows*m.cols) }

func (m *Matrix[T]) save(path string, shape ...int) (err error) {
	defer m.grid.watch()(&err)
	comm := m.grid.comm
	var file *npy.Writer[T]
	var problem error
	if comm.Rank() == 0 {
		if file, problem = npy.Create[T](path, shape...); problem == nil {
			defer file.Close()
		}
	}
	named := func(err error) error {
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", path, err)
		}
		return nil
	}
	if err := agree(comm, "Save of "+m.describe(), named(problem)); err != nil {
		return err
	}
	if err := m.gather(0, func(next []T) error { return named(file.Write(next)) }); err != nil {
		return err
	}
	if file != nil {
		problem = file.Commit()
	}
	return agree(comm, "", named(problem))
}
