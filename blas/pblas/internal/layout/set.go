package layout

import (
	"iter"
	"sort"
)

// A Run is the indexes from Start up to End.
type Run struct{ Start, End int }

// Len returns the number of indexes.
func (r Run) Len() int { return r.End - r.Start }

// A Set is an ascending list of row or column indexes. The zero Set is empty.
type Set struct {
	runs   []Run // no two touch
	before []int // how many indexes precede each run
}

// Range returns the set of the indexes from start up to end.
func Range(start, end int) (s Set) {
	s.Add(Run{start, end})
	return s
}

// Add appends indexes that are above all in s.
func (s *Set) Add(r Run) {
	switch last := len(s.runs) - 1; {
	case r.Len() <= 0:
	case last >= 0 && s.runs[last].End == r.Start:
		s.runs[last].End = r.End
	default:
		s.before = append(s.before, s.Len())
		s.runs = append(s.runs, r)
	}
}

// Len returns the number of indexes.
func (s Set) Len() int {
	last := len(s.runs) - 1
	if last < 0 {
		return 0
	}
	return s.before[last] + s.runs[last].Len()
}

// Runs returns the longest runs that make up s.
func (s Set) Runs() []Run { return s.runs }

// All yields each index after its position in s.
func (s Set) All() iter.Seq2[int, int] {
	return func(yield func(position, index int) bool) {
		for i, r := range s.runs {
			for index := r.Start; index < r.End; index++ {
				if !yield(s.before[i]+index-r.Start, index) {
					return
				}
			}
		}
	}
}

// Within returns the indexes of s that r has too.
func (s Set) Within(r Run) (part Set) {
	for _, run := range s.runs[s.search(r.Start):] {
		if run.Start >= r.End {
			break
		}
		part.Add(Run{max(run.Start, r.Start), min(run.End, r.End)})
	}
	return part
}

// Position returns where in s one of its indexes stands.
func (s Set) Position(index int) int {
	i := s.search(index)
	return s.before[i] + index - s.runs[i].Start
}

// Positions returns where in s the indexes of a subset stand.
func (s Set) Positions(subset Set) (positions Set) {
	for _, r := range subset.runs {
		start := s.Position(r.Start)
		positions.Add(Run{start, start + r.Len()})
	}
	return positions
}

// search returns the first run that ends after index.
func (s Set) search(index int) int {
	return sort.Search(len(s.runs), func(i int) bool { return s.runs[i].End > index })
}

// A Region is the elements of a matrix that lie in one of Rows and one of Cols.
type Region struct{ Rows, Cols Set }

// Len returns the number of elements.
func (r Region) Len() int { return r.Rows.Len() * r.Cols.Len() }

// T returns the same elements in the transposed matrix.
func (r Region) T() Region { return Region{r.Cols, r.Rows} }

// Within returns the part of r in the given rows and columns.
func (r Region) Within(rows, cols Run) Region {
	return Region{r.Rows.Within(rows), r.Cols.Within(cols)}
}

// Positions returns where a part of r lies in the dense matrix of r's elements.
func (r Region) Positions(part Region) Region {
	return Region{r.Rows.Positions(part.Rows), r.Cols.Positions(part.Cols)}
}

// Intersect returns the elements that are in both regions.
func (r Region) Intersect(other Region) Region {
	return Region{r.Rows.intersect(other.Rows), r.Cols.intersect(other.Cols)}
}

func (s Set) intersect(other Set) (both Set) {
	for _, r := range other.runs {
		for _, common := range s.Within(r).runs {
			both.Add(common)
		}
	}
	return both
}

// from returns s with indexes counted from origin.
func (s Set) from(origin int) (moved Set) {
	for _, r := range s.runs {
		moved.Add(Run{r.Start - origin, r.End - origin})
	}
	return moved
}
