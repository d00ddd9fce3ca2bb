package pblas

import (
	"iter"
	"unsafe"

	"github.com/gompirun/gompi/blas/pblas/internal/layout"
)

// A dense is the elements of a region of a matrix, row-major and without the gaps between its runs.
type dense[T Float] struct {
	layout.Region
	data   []T
	stride int
}

// packed returns a dense over the start of room, with no padding after its rows.
func packed[T Float](r layout.Region, room []T) dense[T] {
	return dense[T]{r, room[:r.Len()], r.Cols.Len()}
}

// row returns the row at a position.
func (d dense[T]) row(position int) []T { return d.data[position*d.stride:][:d.Cols.Len()] }

// stretches yields all elements, in as few slices as it can.
func (d dense[T]) stretches() iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		if len(d.data) == d.Len() {
			yield(d.data)
			return
		}
		for i := range d.Rows.Len() {
			if !yield(d.row(i)) {
				return
			}
		}
	}
}

// view returns a part of d that shares its storage, if that has no gaps but between rows.
func (d dense[T]) view(part layout.Region) (v dense[T], ok bool) {
	at := d.Positions(part)
	rows, cols := at.Rows.Runs(), at.Cols.Runs()
	if len(rows) != 1 || len(cols) != 1 {
		return v, false
	}
	first, last := rows[0].Start*d.stride+cols[0].Start, (rows[0].End-1)*d.stride+cols[0].End
	return dense[T]{part, d.data[first:last], d.stride}, true
}

// extract returns a part of d with no padding, ready to send. It is a copy, in room, only if it must be.
func (d dense[T]) extract(part layout.Region, room *arena[T]) dense[T] {
	if v, ok := d.view(part); ok && len(v.data) == v.Len() {
		return v
	}
	copied := room.dense(part)
	copyRegion(copied, d, part)
	return copied
}

// copyRegion copies a region that both dst and src contain.
func copyRegion[T Float](dst, src dense[T], part layout.Region) {
	eachStretch(dst, src, part, func(to, from []T) { copy(to, from) })
}

// eachStretch visits a region that both dst and src contain, in slices of equal length.
func eachStretch[T Float](dst, src dense[T], part layout.Region, visit func(to, from []T)) {
	type stretch struct{ to, from, length int }
	stretches := func(to, from, part layout.Set) (all []stretch) {
		for _, r := range part.Runs() {
			next := stretch{to.Position(r.Start), from.Position(r.Start), r.Len()}
			if n := len(all) - 1; n >= 0 && all[n].to+all[n].length == next.to && all[n].from+all[n].length == next.from {
				all[n].length += next.length
			} else {
				all = append(all, next)
			}
		}
		return all
	}
	cols := stretches(dst.Cols, src.Cols, part.Cols)
	for _, rows := range stretches(dst.Rows, src.Rows, part.Rows) {
		if width := part.Cols.Len(); dst.stride == width && src.stride == width {
			visit(dst.data[rows.to*width:][:rows.length*width], src.data[rows.from*width:][:rows.length*width])
			continue
		}
		for i := range rows.length {
			to, from := dst.row(rows.to+i), src.row(rows.from+i)
			for _, c := range cols {
				visit(to[c.to:][:c.length], from[c.from:][:c.length])
			}
		}
	}
}

// transposed returns the transpose of d, in room.
func (d dense[T]) transposed(room []T) dense[T] {
	const tile = 16
	t := packed(d.T(), room)
	rows, cols := d.Rows.Len(), d.Cols.Len()
	for first := 0; first < rows; first += tile {
		for j := range cols {
			for i := first; i < min(first+tile, rows); i++ {
				t.data[j*rows+i] = d.data[i*d.stride+j]
			}
		}
	}
	return t
}

// An arena hands out the parts of one buffer in turn.
type arena[T Float] []T

func (a *arena[T]) take(n int) []T {
	part := (*a)[:n:n]
	*a = (*a)[n:]
	return part
}

func (a *arena[T]) dense(r layout.Region) dense[T] { return packed(r, a.take(r.Len())) }

func sizeOf[T Float]() int { return int(unsafe.Sizeof(T(0))) }
