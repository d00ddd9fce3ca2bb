package placement

import (
	"cmp"
	"slices"
)

// A Grid is ranks in rows and columns, numbered with the last dimension running fastest.
type Grid struct {
	Dims     []int
	Periodic []bool
	// Shape, if not nil, is the size of the domain that the grid divides. An edge then weighs as
	// much as the face between two blocks; otherwise all weigh the same.
	Shape []int
}

// face returns the weight of an edge along a dimension.
func (g Grid) face(dim int) int64 {
	const limit = 1 << 40 // keeps sums of weights in range
	area := 1.0
	for i, length := range g.Shape {
		if i != dim {
			area *= float64((length + g.Dims[i] - 1) / g.Dims[i])
		}
	}
	return int64(min(area, limit))
}

// Edges joins each rank to its next in each dimension.
func (g Grid) Edges() (edges []Edge) {
	size := product(g.Dims)
	for dim, length := range g.Dims {
		stride, weight := product(g.Dims[dim+1:]), g.face(dim)
		for v := range size {
			if v/stride%length < length-1 {
				edges = append(edges, Edge{v, v + stride, weight})
			} else if g.Periodic[dim] && length > 1 {
				edges = append(edges, Edge{v, v - (length-1)*stride, weight})
			}
		}
	}
	return edges
}

// Assign is the function Assign for the grid's edges. There must be a slot for each of its ranks.
func (g Grid) Assign(slots []Slot) []int {
	var axes []func(int) int
	for dim, length := range g.Dims {
		if stride := product(g.Dims[dim+1:]); length > 1 {
			axes = append(axes, func(v int) int { return v / stride % length })
		}
	}
	return assign(g.Edges(), slots, axes)
}

// surface returns the weight of all the grid's edges.
func (g Grid) surface() (total int64) {
	for dim, length := range g.Dims {
		cuts := length - 1
		if g.Periodic[dim] && length > 1 {
			cuts++
		}
		total += int64(cuts*(product(g.Dims)/length)) * g.face(dim)
	}
	return total
}

// Divide returns the dimensions of the cheapest grid of all the slots over a domain, and their
// assignment. It returns nil if every grid would have more blocks than cells in some dimension.
func Divide(shape []int, periodic []bool, slots []Slot) (dims, slotOf []int) {
	// Only the grids with the least surface in all are worth an assignment.
	const shortlist = 6
	var grids []Grid
	var extend func(chosen []int, left int)
	extend = func(chosen []int, left int) {
		if left == 1 {
			all := append(slices.Clone(chosen), slices.Repeat([]int{1}, len(shape)-len(chosen))...)
			grids = append(grids, Grid{all, periodic, shape})
			slices.SortStableFunc(grids, func(a, b Grid) int { return cmp.Compare(a.surface(), b.surface()) })
			grids = grids[:min(len(grids), shortlist)]
			return
		}
		for d := left; d > 0 && len(chosen) < len(shape); d-- {
			if left%d == 0 && d <= shape[len(chosen)] && (d == left || len(chosen) < len(shape)-1) {
				extend(append(chosen, d), left/d)
			}
		}
	}
	extend(nil, len(slots))
	var least Cost
	for _, g := range grids {
		assigned := g.Assign(slots)
		if cost := CostOf(g.Edges(), slots, assigned); dims == nil || cost.Compare(least) < 0 {
			dims, slotOf, least = g.Dims, assigned, cost
		}
	}
	return dims, slotOf
}

func product(values []int) int {
	total := 1
	for _, v := range values {
		total *= v
	}
	return total
}
