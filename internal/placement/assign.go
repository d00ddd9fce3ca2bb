package placement

import (
	"cmp"
	"slices"
)

// An Edge joins two vertices. Its direction does not matter, and edges between one pair add up.
type Edge struct {
	From, To int
	Weight   int64
}

// A Slot is a place for one rank. Hosts of different facets may share a number.
type Slot struct{ Facet, Host int }

// Cost is the weight of the edges that cross between facets, between hosts of a facet, and within hosts.
type Cost struct{ Facets, Hosts, Local int64 }

// Compare puts first the cost with less between facets, and then between hosts.
func (c Cost) Compare(other Cost) int {
	return cmp.Or(cmp.Compare(c.Facets, other.Facets), cmp.Compare(c.Hosts, other.Hosts), cmp.Compare(c.Local, other.Local))
}

// CostOf returns the cost of putting each vertex v in slots[slotOf[v]].
func CostOf(edges []Edge, slots []Slot, slotOf []int) (c Cost) {
	for _, e := range edges {
		switch from, to := slots[slotOf[e.From]], slots[slotOf[e.To]]; {
		case from.Facet != to.Facet:
			c.Facets += e.Weight
		case from.Host != to.Host:
			c.Hosts += e.Weight
		default:
			c.Local += e.Weight
		}
	}
	return c
}

// Assign returns the index of a slot for each of len(slots) vertices. Vertex 0 gets slot 0, and
// every vertex keeps the slot of its own number unless moving them lowers the cost.
func Assign(edges []Edge, slots []Slot) []int { return assign(edges, slots, nil) }

// assign tries, in place of grown regions, cuts across each of the axes, which give a vertex's coordinate.
func assign(edges []Edge, slots []Slot, axes []func(vertex int) int) []int {
	unmoved := make([]int, len(slots))
	for i := range unmoved {
		unmoved[i] = i
	}
	a := assignment{graph: newGraph(len(slots), edges), slots: slots, axes: axes, slotOf: make([]int, len(slots)), local: make([]int32, len(slots))}
	if axes == nil {
		// Small graphs get many seeds, and large ones enough to take about as long.
		const effort = 1 << 17
		a.seeds = min(max(effort/(len(edges)+len(slots)), 2), 24)
	}
	a.place(slices.Clone(unmoved), groupSlots(slots))
	if CostOf(edges, slots, a.slotOf).Compare(CostOf(edges, slots, unmoved)) < 0 {
		return a.slotOf
	}
	return unmoved
}

// groupSlots returns the indexes of slots, facet by facet and host by host, in order of first appearance.
func groupSlots(slots []Slot) []int {
	firstOfFacet, firstOfHost := map[int]int{}, map[Slot]int{}
	order := make([]int, len(slots))
	for i, s := range slices.Backward(slots) {
		order[i], firstOfFacet[s.Facet], firstOfHost[s] = i, i, i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		return cmp.Or(firstOfFacet[slots[i].Facet]-firstOfFacet[slots[j].Facet], firstOfHost[slots[i]]-firstOfHost[slots[j]])
	})
	return order
}

type assignment struct {
	graph  graph
	slots  []Slot
	axes   []func(vertex int) int
	seeds  int // regions to grow as guesses at each cut
	slotOf []int
	local  []int32 // scratch for subgraph
}

// place gives vertices, which are sorted, as many slots, which are grouped.
func (a *assignment) place(vertices, slots []int) {
	boundary := a.middleBoundary(slots)
	if boundary == 0 {
		for i, v := range vertices {
			a.slotOf[v] = slots[i]
		}
		return
	}
	g := a.graph.subgraph(vertices, a.local)
	guesses := [][]int{orderBy(len(g), func(i int) int { return i })}
	for _, axis := range a.axes {
		guesses = append(guesses, orderBy(len(g), func(i int) int { return axis(vertices[i]) }))
	}
	for i := range min(a.seeds, len(g)) {
		guesses = append(guesses, grow(g, i*len(g)/min(a.seeds, len(g))))
	}
	inFirst := bisect(g, boundary, vertices[0] == 0, guesses, max(a.seeds, 1))
	var first, second []int
	for i, v := range vertices {
		if inFirst[i] {
			first = append(first, v)
		} else {
			second = append(second, v)
		}
	}
	a.place(first, slots[:boundary])
	a.place(second, slots[boundary:])
}

// middleBoundary returns the boundary between facets, or else hosts, that is nearest the middle of slots, or 0.
func (a *assignment) middleBoundary(slots []int) (best int) {
	offCentre := func(i int) int { return max(2*i-len(slots), len(slots)-2*i) }
	for i := 1; i < len(slots); i++ {
		before, after := a.slots[slots[i-1]], a.slots[slots[i]]
		oneFacet := a.slots[slots[0]].Facet == a.slots[slots[len(slots)-1]].Facet
		if (before.Facet != after.Facet || oneFacet && before != after) && offCentre(i) < offCentre(best) {
			best = i
		}
	}
	return best
}

func orderBy(n int, key func(i int) int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return key(i) - key(j) })
	return order
}
