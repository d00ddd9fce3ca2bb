package pblas

import (
	"fmt"

	"github.com/gompirun/gompi/blas/pblas/internal/npy"
	"github.com/gompirun/gompi/mpi"
)

// Header describes the matrix in an .npy file.
type Header struct {
	Rows, Cols int
	Float32    bool // the elements are float32, not float64
	Fortran    bool // the file holds column after column
}

// ReadHeader describes one of NumPy's .npy files, so that a grid can be made to suit it.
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
	return file, Header{file.Rows, file.Cols, file.Kind == 'f' && file.Size <= 4, file.Fortran}, nil
}

func shareHeader(c *mpi.Comm, call string, h Header, root int, problem error) (Header, error) {
	if err := agree(c, call, problem); err != nil {
		return Header{}, err
	}
	err := c.Bcast(mpi.Value(&h), root)
	return h, err
}

// Load reads a matrix of float32 or float64, in C or Fortran order, from one of NumPy's
// .npy files, and converts it to T. It is collective. Only rank 0 needs the file, and
// it passes the matrix on a few megabytes at a time.
func Load[T Float](g *Grid, path string) (*Matrix[T], error) {
	file, h, problem := openOnRoot(g.comm, path)
	if file != nil {
		defer file.Close()
	}
	h, err := shareHeader(g.comm, fmt.Sprintf("Load[%T]", T(0)), h, 0, problem)
	if err != nil {
		return nil, err
	}
	return receiveMatrix(g, h, 0, func(next []T) error { return npy.Read(file, next) })
}

// Save writes the matrix as an .npy file in C order. It is collective. Only rank 0
// writes, a few megabytes at a time, and the file appears whole or not at all.
func (m *Matrix[T]) Save(path string) error {
	comm := m.grid.comm
	var file *npy.Writer[T]
	var problem error
	if comm.Rank() == 0 {
		if file, problem = npy.Create[T](path, m.rows, m.cols); problem == nil {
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
