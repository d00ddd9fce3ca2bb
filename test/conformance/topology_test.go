package conformance

import (
	"slices"
	"testing"

	"github.com/gompirun/gompi/mpi"
)

var topologyRules = []rule{
	{"topology/a grid's neighbours swap faces", 1, func(c *mpi.Comm) {
		for _, periodic := range [][]bool{{false, true}, {true, false}} {
			g := get(c.Cart(get(mpi.Dims(c.Size(), 0, 0)), periodic))
			// The face that is sent ahead arrives as the one from behind.
			want := slices.Repeat([]int64{-1}, 4)
			for dim := range 2 {
				behind, ahead := g.Shift(dim, 1)
				for side, rank := range []int{behind, ahead} {
					if rank != mpi.ProcNull {
						want[2*dim+side] = int64(10*rank + 2*dim + 1 - side)
					}
				}
			}
			got, faces := slices.Repeat([]int64{-1}, 4), mpi.Slice(ramp(4, 10*g.Rank()))
			must(g.NeighborAlltoall(faces, mpi.Slice(got)))
			equal(got, want)
			got = slices.Repeat([]int64{-1}, 4)
			parts := mpi.Parts(tabulate(4, func(i int) mpi.Buffer { return mpi.Value(&got[i]) })...)
			get(g.IneighborAlltoallv(faces.Split([]int{1, 1, 1, 1}, nil), parts).Wait())
			equal(got, want)
			must(g.Free())
		}
		fails(c.NeighborAllgather(nothing, nothing), mpi.ErrTopology)
	}},
	{"topology/a graph keeps its edges when it is reordered", 1, func(c *mpi.Comm) {
		edges := func(rank, direction int) []mpi.Edge {
			return tabulate(2, func(i int) mpi.Edge {
				return mpi.Edge{Rank: (rank + 3*c.Size() + direction*(1+2*i)) % c.Size(), Weight: 1 + 9*i}
			})
		}
		for _, reorder := range []bool{false, true} {
			g := get(c.Graph(edges(c.Rank(), -1), edges(c.Rank(), 1), reorder))
			expect(reorder || g.Rank() == c.Rank(), "rank %d became %d", c.Rank(), g.Rank())
			sources := edges(g.Rank(), -1)
			equal([][]mpi.Edge{g.Sources(), g.Dests()}, [][]mpi.Edge{sources, edges(g.Rank(), 1)})
			got := make([]int, 2)
			must(g.NeighborAllgather(mpi.Slice([]int{g.Rank()}), mpi.Slice(got)))
			equal(got, []int{sources[0].Rank, sources[1].Rank})
			counts := []int{sources[0].Rank, sources[1].Rank}
			long := make([]int64, counts[0]+counts[1])
			get(g.IneighborAllgatherv(mpi.Slice(ramp(g.Rank(), 0)), mpi.Slice(long).Split(counts, nil)).Wait())
			equal(long, append(ramp(counts[0], 0), ramp(counts[1], 0)...))
			must(g.Free())
		}
	}},
	{"topology/an edge that only one end names fails all", 2, func(c *mpi.Comm) {
		var dests []mpi.Edge
		if c.Rank() == 0 {
			dests = []mpi.Edge{{Rank: 1}}
		}
		fails(errorOf(c.Graph(nil, dests, false)), mpi.ErrTopology)
		must(c.Barrier())
	}},
	{"topology/the blocks of a Grid cover its domain", 1, func(c *mpi.Comm) {
		shape := []int{5, 23, 9}
		g := get(c.Grid(shape, nil))
		_, size := g.Block(shape)
		equal(get(mpi.AllreduceValue(g.Comm, size[0]*size[1]*size[2], mpi.Sum)), 5*23*9)
		must(g.Free())
		if c.Size() > 1 {
			fails(errorOf(c.Grid([]int{1, 1}, nil)), mpi.ErrDims)
		}
	}},
}

// crossingCells counts the cells of the faces that g's ranks send to other facets.
func crossingCells(g *mpi.Cart, shape []int) (cells int) {
	places := g.Group().Places()
	_, size := g.Block(shape)
	for dim := range shape {
		behind, ahead := g.Shift(dim, 1)
		for _, rank := range []int{behind, ahead} {
			if rank >= 0 && places[rank].Facet != places[g.Rank()].Facet {
				cells += size[0] * size[1] * size[2] / size[dim]
			}
		}
	}
	return get(mpi.AllreduceValue(g.Comm, cells, mpi.Sum))
}

func TestTopologiesSpareTheLink(t *testing.T) {
	err := mpi.Run(t.Context(), 4, func(w *mpi.World) error {
		shape := []int{48, 48, 768}
		equal(crossingCells(get(w.Grid(shape, nil)), shape), 2*48*48)
		equal(crossingCells(get(w.Cart(get(mpi.Dims(4, 0, 0, 0)), nil)), shape), 2*48*768)

		// Ranks 0 and 2 talk, and so do 1 and 3.
		edge := []mpi.Edge{{Rank: w.Rank() ^ 2}}
		g := get(w.Graph(edge, edge, true))
		places := g.Group().Places()
		equal(places[g.Dests()[0].Rank].Facet, places[g.Rank()].Facet)
		return nil
	}, mpi.WithFacets(mpi.Facet{Size: 2}, mpi.Facet{Size: 2}), mpi.WithOneWorld())
	if err != nil {
		t.Fatal(err)
	}
}
