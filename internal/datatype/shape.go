package datatype

import (
	"sort"

	"golang.org/x/sys/cpu"
)

// A shape says where the bytes of a type's wire form lie in memory. Unlike the type's parts it ignores
// what the bytes mean, so it joins what is adjacent and folds nested repetitions into one.
type shape struct {
	form   form
	offset int // added to every offset below
	size   int // on the wire
	runs   int // an upper bound of the ranges of adjacent bytes

	word int // single: the unit of byte order

	count, stride int // repeated
	inner         *shape

	table []run // tabled

	pieces []piece // sequence
}

type form uint8

const (
	single   form = iota // one run of adjacent bytes
	repeated             // count times inner, stride bytes apart
	tabled               // the runs in table
	sequence             // the shapes in pieces
)

// A run starts at offset in memory. On the wire it follows the run before, and reaches to end.
type run struct{ offset, end int }

// A piece is a shape that reaches to end on the wire.
type piece struct {
	shape
	end int
}

// repeat returns count times s, stride bytes apart, the first at offset.
func (s *shape) repeat(offset, count, stride int) shape {
	all := *s
	switch {
	case count == 1:
	case s.form == single && stride == s.size:
		all.size *= count
	case s.form == repeated && stride == s.count*s.stride:
		all.count, all.size, all.runs = count*s.count, count*s.size, count*s.runs
	default:
		all = shape{form: repeated, size: count * s.size, runs: count * s.runs, count: count, stride: stride, inner: s}
	}
	all.offset += offset
	return all
}

func (p part) shape() shape { return p.item.shape.repeat(p.offset, p.count, p.stride) }

// shapeOf returns the shape of parts, none of which is empty.
func shapeOf(parts []part) shape {
	if len(parts) == 0 {
		return shape{}
	}
	if len(parts) == 1 {
		return parts[0].shape()
	}
	all := shape{form: sequence}
	for _, p := range parts {
		s := p.shape()
		all.size, all.runs = all.size+s.size, all.runs+s.runs
	}
	// A table is fastest, but must stay in proportion to the arguments, and cannot say which bytes to swap.
	if all.runs <= 4*len(parts)+fewRuns && !cpu.IsBigEndian {
		return tabulate(parts, all.runs)
	}
	all.pieces = make([]piece, len(parts))
	end := 0
	for i, p := range parts {
		s := p.shape()
		end += s.size
		all.pieces[i] = piece{s, end}
	}
	return all
}

func tabulate(parts []part, runs int) shape {
	table := make([]run, 0, runs)
	size, next := 0, 0
	for _, p := range parts {
		s := p.shape()
		s.walk(0, 0, s.size, func(offset, n int) bool {
			if size += n; len(table) > 0 && offset == next {
				table[len(table)-1].end = size
			} else {
				table = append(table, run{offset, size})
			}
			next = offset + n
			return true
		})
	}
	if len(table) == 1 {
		return shape{form: single, offset: table[0].offset, size: size, runs: 1, word: 1}
	}
	return shape{form: tabled, size: size, runs: len(table), table: table}
}

// runAt returns the index of the run that holds a byte of the wire form, and where on the wire that run starts.
func (s *shape) runAt(position int) (i, start int) {
	if position < s.table[0].end {
		return 0, 0
	}
	i = sort.Search(len(s.table), func(i int) bool { return s.table[i].end > position })
	return i, s.table[i-1].end
}

// pieceAt is runAt for a sequence.
func (s *shape) pieceAt(position int) (i, start int) {
	i = sort.Search(len(s.pieces), func(i int) bool { return s.pieces[i].end > position })
	return i, s.pieces[i].end - s.pieces[i].size
}

// walk yields the runs that hold the wire form from position from to position to, with s at offset at.
// It reports whether yield asked for more.
func (s *shape) walk(at, from, to int, yield func(offset, n int) bool) bool {
	at += s.offset
	switch s.form {
	case single:
		return yield(at+from, to-from)
	case repeated:
		size := s.inner.size
		for i := from / size; i*size < to; i++ {
			if !s.inner.walk(at+i*s.stride, max(from-i*size, 0), min(to-i*size, size), yield) {
				return false
			}
		}
	case tabled:
		for i, start := s.runAt(from); start < to; i, start = i+1, s.table[i].end {
			first := max(from, start)
			if !yield(at+s.table[i].offset+first-start, min(to, s.table[i].end)-first) {
				return false
			}
		}
	case sequence:
		for i, start := s.pieceAt(from); start < to; i, start = i+1, s.pieces[i].end {
			if p := &s.pieces[i]; !p.walk(at, max(from-start, 0), min(to-start, p.size), yield) {
				return false
			}
		}
	}
	return true
}
