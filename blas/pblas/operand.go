package pblas

import (
	"github.com/gompirun/gompi/blas/pblas/internal/layout"
	"github.com/gompirun/gompi/blas/pblas/internal/plan"
)

// An operand is a matrix that moves in a product. Its plan takes the steps to run along
// the columns. Panels keep their stored orientation, and the kernel does the transposing.
type operand[T Float] struct {
	*plan.Operand
	local    dense[T]
	flipped  bool         // the steps run along the stored rows
	audience layout.Table // the rows of the plan that each rank works on
	outer    layout.Set   // what this rank needs of the other dimension
	room     []T          // for a panel that has to be put together
}

func newOperand[T Float](m *Matrix[T], flipped bool, audience layout.Table) *operand[T] {
	g, table := m.grid, m.table
	if flipped {
		table = table.T()
	}
	return &operand[T]{
		Operand: plan.NewOperand(table, audience, g.facets, g.comm.Rank()),
		local:   m.local, flipped: flipped, audience: audience, outer: audience[g.comm.Rank()].Rows,
	}
}

// stored turns a region of the plan into one of the matrix.
func (o *operand[T]) stored(r layout.Region) layout.Region {
	if o.flipped {
		return r.T()
	}
	return r
}

// region returns what this rank works on in a step.
func (o *operand[T]) region(step layout.Run) layout.Region {
	return o.stored(layout.Region{Rows: o.outer, Cols: layout.Range(step.Start, step.End)})
}

// A piece is a region of an operand, and the storage in which this rank has it or will get it.
type piece[T Float] struct {
	layout.Region
	in dense[T]
}

// panel returns what this rank needs of a step. It copies only if that is not in one place already.
func (o *operand[T]) panel(step layout.Run, pieces []piece[T]) dense[T] {
	whole := o.region(step)
	if len(pieces) == 1 {
		if panel, ok := pieces[0].in.view(whole); ok {
			return panel
		}
	}
	panel := packed(whole, o.room)
	for _, p := range pieces {
		copyRegion(panel, p.in, p.Region)
	}
	return panel
}
