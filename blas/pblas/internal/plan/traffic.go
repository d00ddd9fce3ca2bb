package plan

import "github.com/gompirun/gompi/blas/pblas/internal/layout"

// Traffic is what a plan moves, in elements.
type Traffic struct {
	Between int     // facets
	Cost    float64 // Between, with each element at the cost of its link
	Ranks   int     // between any two ranks
}

// Add adds the traffic of the operand that [NewOperand] would plan. cost is that of an
// element whose owner is in one facet, and that is needed in another.
func (t *Traffic) Add(a, c layout.Table, facets []int, cost func(owner, needer int) float64) {
	reached := map[int]bool{}
	for s := range allStreams(a, c) {
		clear(reached)
		home := facets[s.owner]
		for _, needer := range s.needers {
			if needer != s.owner {
				t.Ranks += s.Len()
			}
			if facet := facets[needer]; facet != home && !reached[facet] {
				reached[facet] = true
				t.Between += s.Len()
				t.Cost += float64(float64(s.Len()) * cost(home, facet)) // unfused, so that all ranks get the same bits
			}
		}
	}
}

// Less reports whether t costs less on the links than u or, failing that, moves less in all.
func (t Traffic) Less(u Traffic) bool {
	return t.Cost < u.Cost || t.Cost == u.Cost && t.Ranks < u.Ranks
}
