package pblas

// A matrix moves to or from one rank in bands, a few at a time, so that rank never holds much of it.

import (
	"cmp"
	"iter"

	"github.com/gompirun/gompi/blas/pblas/internal/layout"
	"github.com/gompirun/gompi/mpi"
)

const (
	bandBytes     = 4 << 20
	bandsInFlight = 4
	bandTag       = mpi.MaxTag
)

// A band is whole rows of a matrix or, if rows are very long, part of one.
type band struct{ rows, cols layout.Run }

func (b band) region() layout.Region {
	return layout.Region{Rows: layout.Range(b.rows.Start, b.rows.End), Cols: layout.Range(b.cols.Start, b.cols.End)}
}

// bandLen returns the most elements in a band of m.
func (m *Matrix[T]) bandLen() int { return min(bandBytes/sizeOf[T](), m.rows*m.cols) }

// bands covers m in row-major or column-major order.
func (m *Matrix[T]) bands(byColumns bool) iter.Seq[band] {
	major, minor := m.rows, m.cols
	if byColumns {
		major, minor = minor, major
	}
	return func(yield func(band) bool) {
		if m.bandLen() == 0 {
			return
		}
		for _, lines := range layout.Cut(major, max(1, m.bandLen()/minor)) {
			for _, part := range layout.Cut(minor, m.bandLen()) {
				b := band{lines, part}
				if byColumns {
					b = band{part, lines}
				}
				if !yield(b) {
					return
				}
			}
		}
	}
}

// A flight is the messages of one band.
type flight[T Float] struct {
	band     band
	room     []T
	parts    []dense[T]
	requests []mpi.Request
}

// inFlight calls start for each band, and land once its requests are done, both in order.
// Either may use spare, which has room for two bands, until it returns.
func (m *Matrix[T]) inFlight(byColumns bool, start, land func(f *flight[T], spare arena[T])) (err error) {
	room := arena[T](scratch[T](m.grid, (bandsInFlight+2)*m.bandLen()))
	spare := arena[T](room.take(2 * m.bandLen()))
	var flights []*flight[T]
	landOldest := func() (f *flight[T]) {
		f, flights = flights[0], flights[1:]
		if err = cmp.Or(err, mpi.WaitAll(f.requests...)); err != nil {
			m.grid.comm.Revoke()
		} else {
			land(f, spare)
		}
		return f
	}
	for b := range m.bands(byColumns) {
		f := &flight[T]{band: b}
		if len(flights) == bandsInFlight {
			f.room = landOldest().room
		} else {
			f.room = room.take(m.bandLen())
		}
		if err != nil {
			break
		}
		start(f, spare)
		flights = append(flights, f)
	}
	for len(flights) > 0 {
		landOldest()
	}
	return err
}

// scatter fills m from the root, where read gives the next elements in row-major or column-major order.
func (m *Matrix[T]) scatter(root int, byColumns bool, read func(next []T) error) error {
	comm := m.grid.comm
	var problem error
	send := func(f *flight[T], spare arena[T]) {
		whole := spare.dense(f.band.region())
		if problem == nil {
			problem = read(whole.data)
		}
		if byColumns {
			whole = packed(whole.T(), whole.data).transposed(spare)
		}
		room := arena[T](f.room)
		for rank, owned := range m.table {
			switch part := owned.Within(f.band.rows, f.band.cols); {
			case part.Len() == 0:
			case problem != nil: // empty messages get the others quickly to where they learn of it
				if rank != root {
					f.requests = append(f.requests, comm.Isend(mpi.Slice([]T{}), rank, bandTag))
				}
			case rank == root:
				copyRegion(m.local, whole, part)
			default:
				out := room.dense(part)
				copyRegion(out, whole, part)
				f.requests = append(f.requests, comm.Issend(mpi.Slice(out.data), rank, bandTag))
			}
		}
	}
	receive := func(f *flight[T], _ arena[T]) {
		if part := m.local.Within(f.band.rows, f.band.cols); part.Len() > 0 {
			f.parts = append(f.parts, packed(part, f.room))
			f.requests = append(f.requests, comm.Irecv(mpi.Slice(f.parts[0].data), root, bandTag))
		}
	}
	start := receive
	if comm.Rank() == root {
		start = send
	}
	err := m.inFlight(byColumns, start, func(f *flight[T], _ arena[T]) {
		for _, part := range f.parts {
			copyRegion(m.local, part, part.Region)
		}
	})
	if err != nil {
		return err
	}
	return agree(comm, "", problem)
}

// gather passes all of m, in row-major order, to write on the root.
func (m *Matrix[T]) gather(root int, write func(next []T) error) error {
	comm := m.grid.comm
	var problem error
	start := func(f *flight[T], _ arena[T]) {
		room := arena[T](f.room)
		if comm.Rank() != root {
			if part := m.local.Within(f.band.rows, f.band.cols); part.Len() > 0 {
				f.requests = append(f.requests, comm.Issend(mpi.Slice(m.local.extract(part, &room).data), root, bandTag))
			}
			return
		}
		for rank, owned := range m.table {
			if part := owned.Within(f.band.rows, f.band.cols); part.Len() > 0 && rank != root {
				in := room.dense(part)
				f.parts, f.requests = append(f.parts, in), append(f.requests, comm.Irecv(mpi.Slice(in.data), rank, bandTag))
			}
		}
	}
	err := m.inFlight(false, start, func(f *flight[T], spare arena[T]) {
		if comm.Rank() != root || problem != nil {
			return
		}
		whole := spare.dense(f.band.region())
		copyRegion(whole, m.local, m.local.Within(f.band.rows, f.band.cols))
		for _, part := range f.parts {
			copyRegion(whole, part, part.Region)
		}
		problem = write(whole.data)
	})
	if err != nil {
		return err
	}
	return agree(comm, "", problem)
}
