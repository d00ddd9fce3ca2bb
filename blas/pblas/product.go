package pblas

import (
	"fmt"

	"gonum.org/v1/gonum/blas"

	"github.com/gompirun/gompi/blas/pblas/internal/layout"
	"github.com/gompirun/gompi/gpu"
)

// A product is the arguments of Gemm, and how it may be computed.
type product[T Float] struct {
	tA, tB      blas.Transpose
	alpha, beta T
	a, b, c     *Matrix[T]
	splitK      bool
	device      *gpu.Device
}

// run is a collective call of the given name. problem is what its caller has found wrong.
func (p product[T]) run(name string, problem error) (err error) {
	g := p.c.grid
	defer g.watch()(&err)
	call := fmt.Sprintf("%s(%c, %c, %g, %s, %s, %g, %s)", name, p.tA, p.tB, p.alpha, p.a.describe(), p.b.describe(), p.beta, p.c.describe())
	if err := agree(g.comm, call, problem); err != nil {
		return err
	}
	if _, k := p.a.opDims(p.tA); p.alpha == 0 || k == 0 || p.c.rows == 0 || p.c.cols == 0 {
		Scale(p.beta, p.c)
		return nil
	}
	defer g.comm.World().Span(name, call).End()

	stays, t := stationaryC, tables{opTable(p.tA, p.a.table), opTable(p.tB, p.b.table), p.c.table}
	if p.splitK {
		stays = g.cheapest(t)
	}
	if stays == stationaryC {
		err = p.moveFactors()
	} else {
		err = p.moveSums(stays, t)
	}
	if err != nil {
		g.comm.Revoke() // the others would wait for this rank's panels
		return fmt.Errorf("pblas: %s: %w", name, err)
	}
	return nil
}

// factors plans the movement of A and B to the owners of C.
func (p product[T]) factors() []*operand[T] {
	return []*operand[T]{newOperand(p.a, p.tA != blas.NoTrans, p.c.table), newOperand(p.b, p.tB == blas.NoTrans, p.c.table.T())}
}

// depth returns the deepest steps that the rank with the least room can afford.
func (p product[T]) depth(factors []*operand[T], result *operand[T]) int {
	depth := p.c.grid.depth
	for r := range p.c.table {
		load := 0
		for _, o := range factors {
			load += o.Load[r]
		}
		if result != nil {
			load += usualTerms * max(result.Load[r], result.audience[r].Rows.Len())
		}
		budget := (p.a.table[r].Len()+p.b.table[r].Len()+p.c.table[r].Len())/2 + spareBytes/sizeOf[T]()
		for depth > 1 && (minWindow+1)*depth*load > budget {
			depth /= 2
		}
	}
	return depth
}

// moveFactors leaves C in place, and steps along k.
func (p product[T]) moveFactors() error {
	sum, err := newAccumulator(p.device, p.tA, p.tB, p.alpha, p.beta, p.c.local)
	if err != nil {
		return err
	}
	defer sum.Close()
	factors := p.factors()
	_, k := p.a.opDims(p.tA)
	line := newPipeline(p.c.grid, factors, nil, k, p.depth(factors, nil))
	err = line.run(func(step layout.Run, s *slot[T]) error {
		return sum.Add(factors[0].panel(step, s.needed[0]), factors[1].panel(step, s.needed[1]), step.Len(), line.pause)
	})
	if err != nil {
		return err
	}
	return sum.Finish()
}

// moveSums leaves A in place and steps along the columns of C, or leaves B and steps along its rows.
func (p product[T]) moveSums(stays stationary, t tables) error {
	var factor, result *operand[T]
	var length int
	if stays == stationaryA {
		factor, result, length = newOperand(p.b, p.tB != blas.NoTrans, t.a.T()), newOperand(p.c, false, t.a), p.c.cols
	} else {
		factor, result, length = newOperand(p.a, p.tA == blas.NoTrans, t.b), newOperand(p.c, true, t.b.T()), p.c.rows
	}
	Scale(p.beta, p.c)
	factors := []*operand[T]{factor}
	line := newPipeline(p.c.grid, factors, result, length, p.depth(factors, result))
	return line.run(func(step layout.Run, s *slot[T]) error {
		a, b := p.a.local, factor.panel(step, s.needed[0])
		if stays == stationaryB {
			a, b = b, p.b.local
		}
		partial := packed(result.region(step), result.room)
		sum, err := newAccumulator(p.device, p.tA, p.tB, p.alpha, 0, partial)
		if err != nil {
			return err
		}
		defer sum.Close()
		if err := sum.Add(a, b, factor.outer.Len(), line.pause); err != nil {
			return err
		}
		if err := sum.Finish(); err != nil {
			return err
		}
		line.contribute(s, partial)
		return nil
	})
}
