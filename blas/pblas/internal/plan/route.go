package plan

import "slices"

// route returns this rank's neighbours on the way of a stream's next piece. The owner
// sends it to one rank of each other facet that needs it, so it crosses a link once.
// Inside a facet it runs down a binary tree. Ranks take turns at the top of the tree,
// which spreads the work of forwarding.
func (o *Operand) route(s *stream) (from int, to []int) {
	trees := map[int][]int{}
	var facets []int
	for _, needer := range s.needers {
		if facet := o.facets[needer]; needer != s.owner {
			if trees[facet] == nil {
				facets = append(facets, facet)
			}
			trees[facet] = append(trees[facet], needer)
		}
	}
	home := o.facets[s.owner]
	for _, facet := range facets {
		turn := (s.id + s.pieces) % len(trees[facet])
		trees[facet] = slices.Concat(trees[facet][turn:], trees[facet][:turn])
		if o.rank == s.owner && facet != home {
			to = append(to, trees[facet][0])
		}
	}
	trees[home] = slices.Insert(trees[home], 0, s.owner)

	tree := trees[o.facets[o.rank]]
	at := slices.Index(tree, o.rank)
	to = append(to, tree[min(2*at+1, len(tree)):min(2*at+3, len(tree))]...)
	if at == 0 {
		return s.owner, to
	}
	return tree[(at-1)/2], to
}
