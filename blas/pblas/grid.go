package pblas

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/gompirun/gompi/blas/pblas/internal/layout"
	"github.com/gompirun/gompi/gpu"
	"github.com/gompirun/gompi/mpi"
)

// Options are the settings of a grid. Every field may be left out.
// M, N, Block and SplitK must be the same on all ranks; the others are each rank's own.
type Options struct {
	// M×N is the shape of the product C that the grid is arranged for. The default
	// is a large square. Matrices of any shape work on any grid.
	M, N int
	// Block is the side of the blocks that are dealt to ranks. The default is the
	// largest, up to 256 or with GPUs 1024, that shares C evenly.
	Block int
	// Weight is this rank's share of each matrix, and so of the work, relative to
	// the other ranks' weights. The default is 1. See [Speed].
	Weight float64
	// SplitK lets [Gemm] leave whichever of A, B and C in place makes the least traffic, and
	// deals each matrix as suits its own shape. Ranks then share the sums along k, so the
	// last bits of a product depend on the ranks and their weights.
	SplitK bool
	// LinkSpeed, if not nil, returns how fast one facet sends to another, in any unit. Where there is
	// a choice of what to move, a byte counts for more on a slower link. Only rank 0's is used.
	LinkSpeed func(from, to int) float64
	// GPU, if not nil, does this rank's arithmetic.
	GPU *gpu.Device
	// Progress, if not nil, is called as Gemm goes, with the fraction of this rank's work that is done.
	Progress func(done float64)
}

// A Grid is the ranks of a communicator, arranged to hold matrices.
type Grid struct {
	comm      *mpi.Comm
	ctx       context.Context
	facets    []int // of each rank
	links     linkSpeeds
	splitK    bool
	members   []layout.Member
	partition *layout.Partition
	hostShare float64 // of a matrix, that the ranks of this rank's host own together
	block     int
	depth     int // of a step of Gemm, memory permitting
	gpu       *gpu.Device
	progress  func(done float64)
	scratch   any // a []float32 or []float64, kept so that calls leave no garbage
}

// The depths of a step at which the kernels reach their speed.
const (
	cpuDepth = 256
	gpuDepth = 1024
)

// settings is what a rank tells the others of its Options.
type settings struct {
	M, N, Block, Depth int64
	Weight             float64
	SplitK, LinkSpeed  bool
}

// NewGrid arranges the ranks of c so that Gemm sends the fewest bytes between
// facets, and then within each. It is collective. To span facets, pass a port.
func NewGrid(c *mpi.Comm, o Options) (*Grid, error) {
	if c.IsInter() {
		return nil, errors.New("pblas: a grid cannot be made of an intercommunicator; Merge it first")
	}
	mine := settings{int64(o.M), int64(o.N), int64(o.Block), cpuDepth, cmp.Or(o.Weight, 1), o.SplitK, o.LinkSpeed != nil}
	if o.GPU != nil {
		mine.Depth = gpuDepth
	}
	all, err := mpi.AllgatherValue(c, mine)
	if err != nil {
		return nil, err
	}
	g := &Grid{ctx: context.Background(), splitK: o.SplitK, block: o.Block, gpu: o.GPU, progress: o.Progress}
	places := c.Group().Places()
	for rank, place := range places {
		if err := all[rank].check(all[0]); err != nil {
			return nil, fmt.Errorf("pblas: rank %d has invalid options: %w", rank, err)
		}
		g.members = append(g.members, layout.Member{Facet: place.Facet, Weight: all[rank].Weight})
		g.facets = append(g.facets, place.Facet)
		g.depth = max(g.depth, int(all[rank].Depth))
	}
	const large = 1 << 13
	m, n := cmp.Or(o.M, large), cmp.Or(o.N, large)
	g.partition = layout.NewPartition(g.members, m, n)
	for rank, place := range places {
		if here := places[c.Rank()]; place.Facet == here.Facet && place.Host == here.Host {
			g.hostShare += g.partition.Share(rank)
		}
	}
	if g.block == 0 {
		g.block = g.partition.Block(m, n, g.depth)
	}
	if all[0].LinkSpeed {
		if g.links, err = shareLinkSpeeds(c, g.facets, o.LinkSpeed); err != nil {
			return nil, err
		}
	}
	if g.comm, err = c.Dup(); err != nil {
		return nil, err
	}
	return g, nil
}

func (s settings) check(first settings) error {
	switch {
	case min(s.M, s.N, s.Block) < 0:
		return fmt.Errorf("its M, N and Block are %d, %d and %d, and none may be negative", s.M, s.N, s.Block)
	case s.M != first.M || s.N != first.N || s.Block != first.Block:
		return fmt.Errorf("its M, N and Block are %d, %d and %d, but on rank 0 they are %d, %d and %d", s.M, s.N, s.Block, first.M, first.N, first.Block)
	case s.SplitK != first.SplitK:
		return fmt.Errorf("its SplitK is %t, but on rank 0 it is %t", s.SplitK, first.SplitK)
	case !(s.Weight > 0) || math.IsInf(s.Weight, 1):
		return fmt.Errorf("its weight is %g, and must be positive and finite", s.Weight)
	}
	return nil
}

// table deals a rows×cols matrix.
func (g *Grid) table(rows, cols int) layout.Table {
	partition := g.partition
	if g.splitK {
		divisible := func(side int) int {
			if side <= g.block {
				return 1
			}
			return side
		}
		partition = layout.NewPartition(g.members, divisible(rows), divisible(cols))
	}
	return partition.Table(rows, cols, g.block)
}

// Block returns the side of the blocks that are dealt to ranks.
func (g *Grid) Block() int { return g.block }

// Free releases the grid's communicator and buffers, without waiting for other ranks.
// Freeing twice does nothing.
func (g *Grid) Free() {
	g.scratch = nil
	_ = g.comm.Free() // fails only if it is gone already
}

// scratch returns room for n elements, which is the caller's until the next call.
func scratch[T Float](g *Grid, n int) []T {
	s, _ := g.scratch.([]T)
	if len(s) < n {
		s = allocate[T](n)
		g.scratch = s
	}
	return s[:n]
}
