// Package plan works out the messages of a distributed product, without sending any.
//
// C stays where it is. The inner dimension is cut into steps, and in each a rank needs
// one panel of A and one of B: the parts that cross its rows and columns of C. A piece
// is the part of a step that has one owner and one set of ranks that need it.
//
// A product that leaves A in place has the same plans, with A in the role of C: one
// for B, and one for C, whose pieces go the other way.
package plan

import (
	"iter"
	"maps"
	"slices"
	"sort"

	"github.com/gompirun/gompi/blas/pblas/internal/layout"
)

// An Operand plans the movement of A, for one rank. B is planned as the A of Cᵀ = Bᵀ·Aᵀ.
type Operand struct {
	// Load bounds, for each rank, the elements that it sends or receives for each index of a step.
	Load []int
	// Streams exceeds the Stream of every piece, on all ranks.
	Streams int

	rank    int
	facets  []int
	streams []stream // those that involve this rank
}

// A stream is the rows of one owner that the same ranks need. It yields a piece in
// every step that has some of the owner's columns.
type stream struct {
	layout.Region
	id, owner int
	needers   []int
	pieces    int // so far
}

// A Piece is a region of the operand, and this rank's part in spreading it.
type Piece struct {
	layout.Region
	Stream int   // tells apart the pieces of a step; the same on all ranks
	From   int   // this rank, if it is the owner
	To     []int // the ranks to pass it on to
	Needed bool  // it is part of this rank's panel
}

// NewOperand plans for a rank, given the tables of A and C, and each rank's facet.
func NewOperand(a, c layout.Table, facets []int, rank int) *Operand {
	o := &Operand{Load: make([]int, len(a)), rank: rank, facets: facets}
	for s := range allStreams(a, c) {
		s.id = o.Streams
		o.Streams++
		if !slices.Equal(s.needers, []int{s.owner}) {
			o.Load[s.owner] += s.Rows.Len()
			for _, needer := range s.needers {
				if needer != s.owner {
					o.Load[needer] += s.Rows.Len()
				}
			}
		}
		if s.owner == rank || slices.Contains(s.needers, rank) {
			o.streams = append(o.streams, s)
		}
	}
	return o
}

func allStreams(a, c layout.Table) iter.Seq[stream] {
	return func(yield func(stream) bool) {
		needs := needsOf(c)
		if len(needs.audiences) == 0 {
			return
		}
		for owner, owned := range a {
			for _, s := range needs.streams(owner, owned) {
				if !yield(s) {
					return
				}
			}
		}
	}
}

// An audience is the ranks that need a row. Rows with the same ranks share one.
type audience struct{ ranks []int }

// needs says that audiences[i] needs the rows from cuts[i] up to cuts[i+1].
type needs struct {
	cuts      []int
	audiences []*audience
}

func needsOf(c layout.Table) (n needs) {
	cuts := map[int]bool{}
	for _, region := range c {
		for _, run := range region.Rows.Runs() {
			cuts[run.Start], cuts[run.End] = true, true
		}
	}
	n.cuts = slices.Sorted(maps.Keys(cuts))
	n.audiences = slices.Repeat([]*audience{{}}, max(0, len(n.cuts)-1))
	for rank, region := range c {
		joined := map[*audience]*audience{}
		for _, run := range region.Rows.Runs() {
			for i := n.find(run.Start); n.cuts[i] < run.End; i++ {
				old := n.audiences[i]
				if joined[old] == nil {
					joined[old] = &audience{append(slices.Clip(old.ranks), rank)}
				}
				n.audiences[i] = joined[old]
			}
		}
	}
	return n
}

// find returns the last cut at or before a row.
func (n needs) find(row int) int { return sort.SearchInts(n.cuts, row+1) - 1 }

func (n needs) streams(owner int, owned layout.Region) (streams []stream) {
	index := map[*audience]int{}
	for _, run := range owned.Rows.Runs() {
		for i := n.find(run.Start); n.cuts[i] < run.End; i++ {
			to := n.audiences[i]
			if _, seen := index[to]; !seen {
				index[to] = len(streams)
				streams = append(streams, stream{Region: layout.Region{Cols: owned.Cols}, owner: owner, needers: to.ranks})
			}
			streams[index[to]].Rows.Add(layout.Run{Start: max(run.Start, n.cuts[i]), End: min(run.End, n.cuts[i+1])})
		}
	}
	return streams
}

// Next returns the pieces that this rank owns or needs in the given columns.
// All ranks must ask for the same steps in the same order.
func (o *Operand) Next(step layout.Run) (pieces []Piece) {
	for i := range o.streams {
		s := &o.streams[i]
		cols := s.Cols.Within(step)
		if cols.Len() == 0 {
			continue
		}
		from, to := o.route(s)
		s.pieces++
		pieces = append(pieces, Piece{
			Region: layout.Region{Rows: s.Rows, Cols: cols},
			Stream: s.id, From: from, To: to, Needed: slices.Contains(s.needers, o.rank),
		})
	}
	return pieces
}
