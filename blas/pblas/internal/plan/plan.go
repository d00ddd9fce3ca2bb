// Package plan works out the messages of a distributed product, without sending any.
//
// C stays where it is. The inner dimension is cut into steps, and in each a rank needs
// one panel of A and one of B: the parts that cross its rows and columns of C. A piece
// is the part of a step that has one owner and one set of ranks that need it.
package plan

import (
	"slices"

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

// NewOperand plans for a rank, given the tables of A and C, their block size, and each rank's facet.
func NewOperand(a, c layout.Table, block int, facets []int, rank int) *Operand {
	o := &Operand{Load: make([]int, len(a)), rank: rank, facets: facets}
	audiences := audiencesOf(c, block)
	if len(audiences) == 0 {
		return o
	}
	for owner, owned := range a {
		for _, s := range streamsOf(owned, audiences, block) {
			s.id, s.owner = o.Streams, owner
			o.Streams++
			if !slices.Equal(s.needers, []int{owner}) {
				o.Load[owner] += s.Rows.Len()
				for _, needer := range s.needers {
					if needer != owner {
						o.Load[needer] += s.Rows.Len()
					}
				}
			}
			if owner == rank || slices.Contains(s.needers, rank) {
				o.streams = append(o.streams, s)
			}
		}
	}
	return o
}

// An audience is the ranks that need a block row. Rows with the same ranks share one.
type audience struct{ ranks []int }

// audiencesOf returns the audience of each block row of C.
func audiencesOf(c layout.Table, block int) (audiences []*audience) {
	nobody := &audience{}
	for rank, region := range c {
		joined := map[*audience]*audience{}
		for _, run := range region.Rows.Runs() {
			for i := run.Start / block; i*block < run.End; i++ {
				for len(audiences) <= i {
					audiences = append(audiences, nobody)
				}
				old := audiences[i]
				if joined[old] == nil {
					joined[old] = &audience{append(slices.Clip(old.ranks), rank)}
				}
				audiences[i] = joined[old]
			}
		}
	}
	return audiences
}

func streamsOf(owned layout.Region, audiences []*audience, block int) (streams []stream) {
	index := map[*audience]int{}
	for _, run := range owned.Rows.Runs() {
		for start := run.Start; start < run.End; start += block {
			to := audiences[start/block]
			if _, seen := index[to]; !seen {
				index[to] = len(streams)
				streams = append(streams, stream{Region: layout.Region{Cols: owned.Cols}, needers: to.ranks})
			}
			streams[index[to]].Rows.Add(layout.Run{Start: start, End: min(start+block, run.End)})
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
