package plan

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gompirun/gompi/blas/pblas/internal/layout"
)

// TestPlansFitTogether follows every piece from its owner, through the plans of all ranks.
func TestPlansFitTogether(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(2, seed))
		var members []layout.Member
		var facets []int
		for range 1 + r.IntN(24) {
			facet := r.IntN(4)
			members, facets = append(members, layout.Member{Facet: facet, Weight: float64(1 + r.IntN(3))}), append(facets, facet)
		}
		m, n, k, block := 1+r.IntN(60), 1+r.IntN(60), 1+r.IntN(60), 1+r.IntN(5)
		partition := layout.NewPartition(members, m, n)
		a, c := partition.Table(m, k, block), partition.Table(m, n, block)
		if r.IntN(2) == 0 {
			a = partition.Table(k, m, block).T()
		}
		var plans []*Operand
		for rank := range members {
			plans = append(plans, NewOperand(a, c, facets, rank))
		}
		for _, step := range layout.Cut(k, 1+r.IntN(12)) {
			streams := map[int]map[int]Piece{} // then by rank
			for rank, o := range plans {
				needed, moved := 0, 0
				for _, piece := range o.Next(step) {
					if streams[piece.Stream] == nil {
						streams[piece.Stream] = map[int]Piece{}
					}
					streams[piece.Stream][rank] = piece
					if piece.Needed {
						needed += piece.Len()
					}
					if piece.From != rank || len(piece.To) > 0 {
						moved += piece.Len()
					}
				}
				if want := c[rank].Rows.Len() * step.Len(); needed != want || moved > o.Load[rank]*step.Len() {
					t.Fatalf("seed %d: rank %d gets %d of %d elements, and moves %d with a load of %d", seed, rank, needed, want, moved, o.Load[rank])
				}
			}
			for _, pieces := range streams {
				if problem := follow(pieces, facets); problem != "" {
					t.Fatalf("seed %d: %s: %+v", seed, problem, pieces)
				}
			}
		}
	}
}

func follow(pieces map[int]Piece, facets []int) (problem string) {
	var reached, entered []int
	for rank, piece := range pieces {
		if piece.From == rank {
			reached, entered = []int{rank}, []int{facets[rank]}
		}
	}
	for i := 0; i < len(reached); i++ {
		from := reached[i]
		for _, to := range pieces[from].To {
			switch piece := pieces[to]; {
			case !piece.Needed || piece.From != from || piece.Len() != pieces[from].Len() || slices.Contains(reached, to):
				return "a send has no receive"
			case facets[to] != facets[from] && slices.Contains(entered, facets[to]):
				return "a piece enters a facet twice"
			}
			reached, entered = append(reached, to), append(entered, facets[to])
		}
	}
	if len(reached) != len(pieces) {
		return "a receive has no send"
	}
	return ""
}
