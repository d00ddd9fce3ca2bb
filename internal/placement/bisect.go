package placement

import (
	"cmp"
	"container/heap"
	"slices"
)

// A cut divides a graph's vertices into a first side and a second.
type cut struct {
	graph   graph
	inFirst []bool
	count   int     // on the first side
	weight  int64   // of the edges between the sides
	gain    []int64 // by how much moving each vertex would lower that
}

// newCut puts every vertex on the second side.
func newCut(g graph) *cut {
	c := &cut{graph: g, inFirst: make([]bool, len(g)), gain: make([]int64, len(g))}
	for v, arcs := range g {
		for _, a := range arcs {
			c.gain[v] -= a.weight
		}
	}
	return c
}

func (c *cut) move(v int) {
	c.inFirst[v], c.weight, c.gain[v] = !c.inFirst[v], c.weight-c.gain[v], -c.gain[v]
	if c.count--; c.inFirst[v] {
		c.count += 2
	}
	for _, a := range c.graph[v] {
		if c.inFirst[a.to] == c.inFirst[v] {
			c.gain[a.to] -= 2 * a.weight
		} else {
			c.gain[a.to] += 2 * a.weight
		}
	}
}

// bisect returns which size vertices to put on the first side. With pinned, vertex 0 is among them.
// Each guess is an order of the vertices, whose start and whose end are tried as that side.
// It improves as many as tries of those cuts, the best first.
func bisect(g graph, size int, pinned bool, guesses [][]int, tries int) []bool {
	var cuts []*cut
	for _, order := range guesses {
		for range 2 {
			c := newCut(g)
			if pinned {
				c.move(0)
			}
			for _, v := range order {
				if c.count < size && !c.inFirst[v] {
					c.move(v)
				}
			}
			cuts = append(cuts, c)
			slices.Reverse(order)
		}
	}
	byWeight := func(a, b *cut) int { return cmp.Compare(a.weight, b.weight) }
	slices.SortStableFunc(cuts, byWeight)
	for _, c := range cuts[:min(tries, len(cuts))] {
		for c.improve(pinned) {
		}
	}
	return slices.MinFunc(cuts, byWeight).inFirst
}

// grow returns the vertices in the order in which a region takes them in, if it starts
// from seed and always takes the neighbour that adds least to its border.
func grow(g graph, seed int) []int {
	c, order := newCut(g), make([]int, 0, len(g))
	var border candidates
	for next := 0; len(order) < len(g); {
		v, ok := border.best(c, c.inFirst)
		for ; !ok; next++ { // at the start, or in another component
			v = (seed + next) % len(g)
			ok = !c.inFirst[v]
		}
		c.move(v)
		order = append(order, v)
		for _, a := range g[v] {
			border.offer(c, int(a.to))
		}
	}
	return order
}

// improve moves vertices one at a time, each at most once and from each side in turn, even where
// that makes things worse for a while. It keeps the best balanced cut on the way, and reports whether that is a better one.
func (c *cut) improve(pinned bool) bool {
	var first, second candidates
	sideOf := func(v int) *candidates {
		if c.inFirst[v] {
			return &first
		}
		return &second
	}
	for v := range c.graph {
		sideOf(v).offer(c, v)
	}
	moved := make([]bool, len(c.graph))
	moved[0] = pinned
	var moves []int
	size, least, kept := c.count, c.weight, 0
	for patience := 64 + len(c.graph)/4; len(moves)-kept < patience; {
		v, ok := first.best(c, moved)
		if other, found := second.best(c, moved); c.count < size || c.count == size && found && (!ok || c.gain[other] > c.gain[v]) {
			v, ok = other, found
		}
		if !ok {
			break
		}
		c.move(v)
		moved[v], moves = true, append(moves, v)
		for _, a := range c.graph[v] {
			if !moved[a.to] {
				sideOf(int(a.to)).offer(c, int(a.to))
			}
		}
		if c.count == size && c.weight < least {
			least, kept = c.weight, len(moves)
		}
	}
	for _, v := range moves[kept:] {
		c.move(v)
	}
	return kept > 0
}

// candidates is a heap of vertices by gain. Among equals the latest comes first, which keeps moves next to each other.
type candidates struct {
	entries []candidate
	offers  int
}

type candidate struct {
	gain           int64
	vertex, serial int
}

func (h *candidates) offer(c *cut, v int) {
	h.offers++
	h.entries = append(h.entries, candidate{c.gain[v], v, h.offers})
	heap.Fix(h, len(h.entries)-1)
}

// best returns the vertex with the greatest gain, passing over those that are excluded and entries that are out of date.
func (h *candidates) best(c *cut, excluded []bool) (vertex int, ok bool) {
	for len(h.entries) > 0 {
		if top := h.entries[0]; !excluded[top.vertex] && top.gain == c.gain[top.vertex] {
			return top.vertex, true
		}
		heap.Pop(h)
	}
	return 0, false
}

func (h *candidates) Len() int      { return len(h.entries) }
func (h *candidates) Swap(i, j int) { h.entries[i], h.entries[j] = h.entries[j], h.entries[i] }
func (h *candidates) Push(x any)    { h.entries = append(h.entries, x.(candidate)) }

func (h *candidates) Less(i, j int) bool {
	a, b := &h.entries[i], &h.entries[j]
	return a.gain > b.gain || a.gain == b.gain && a.serial > b.serial
}

func (h *candidates) Pop() any {
	h.entries = h.entries[:len(h.entries)-1]
	return nil
}
