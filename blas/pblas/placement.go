package pblas

import (
	"gonum.org/v1/gonum/blas"

	"github.com/gompirun/gompi/blas/pblas/internal/layout"
	"github.com/gompirun/gompi/blas/pblas/internal/plan"
)

// stationary names the matrix of a product that stays in place. Each rank does the
// arithmetic that involves its part of that matrix, and the other two move.
type stationary int

const (
	stationaryC stationary = iota
	stationaryA
	stationaryB
)

// tables are those of op(A), op(B) and C.
type tables struct{ a, b, c layout.Table }

func opTable(t blas.Transpose, table layout.Table) layout.Table {
	if t == blas.NoTrans {
		return table
	}
	return table.T()
}

// traffic returns what moves while one matrix stays.
func (g *Grid) traffic(t tables, stays stationary) (total plan.Traffic) {
	outward := g.links.cost
	inward := func(owner, contributor int) float64 { return g.links.cost(contributor, owner) }
	switch stays {
	case stationaryA:
		total.Add(t.b, t.a.T(), g.facets, outward)
		total.Add(t.c, t.a, g.facets, inward)
	case stationaryB:
		total.Add(t.a.T(), t.b, g.facets, outward)
		total.Add(t.c.T(), t.b.T(), g.facets, inward)
	default:
		total.Add(t.a, t.c, g.facets, outward)
		total.Add(t.b.T(), t.c.T(), g.facets, outward)
	}
	return total
}

// cheapest returns the matrix whose staying moves least. A tie goes to C.
func (g *Grid) cheapest(t tables) stationary {
	best, least := stationaryC, g.traffic(t, stationaryC)
	for _, stays := range [...]stationary{stationaryA, stationaryB} {
		if moved := g.traffic(t, stays); moved.Less(least) {
			best, least = stays, moved
		}
	}
	return best
}

// Traffic returns how many elements [Gemm] would send between facets for whole matrices
// on this grid, where op(A) is m×k and op(B) is k×n. It sends nothing itself.
func (g *Grid) Traffic(tA, tB blas.Transpose, m, n, k int) int {
	table := func(t blas.Transpose, rows, cols int) layout.Table {
		if t == blas.NoTrans {
			return g.table(rows, cols)
		}
		return g.table(cols, rows).T()
	}
	t, stays := tables{table(tA, m, k), table(tB, k, n), g.table(m, n)}, stationaryC
	if g.splitK {
		stays = g.cheapest(t)
	}
	return g.traffic(t, stays).Between
}
