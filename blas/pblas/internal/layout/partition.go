// Package layout decides which rank owns each block of a matrix.
//
// Block columns are dealt to strips of facets, and the block rows of each strip to
// its facets. Each facet divides its blocks among its ranks in the same way. Strips
// may differ in length, so every member gets its exact share whatever the weights
// are. With equal weights and strips this is the block-cyclic layout on a grid.
//
// Every rank works out the layout for itself, so the arithmetic here must give the
// same bits everywhere: float64(x*y) keeps a compiler from fusing it with an addition.
package layout

import (
	"cmp"
	"math"
	"slices"
)

// A Member is a rank that takes a share.
type Member struct {
	Facet  int
	Weight float64
}

// A Partition deals the blocks of any matrix to ranks. The owner of a block depends
// on its position alone, so the rows of A and C line up, as do the columns of B and C.
type Partition struct {
	root    node
	weights []float64
}

// A node is a rank, or else divides its blocks among children: by columns at even
// depths of the tree and by rows at odd ones.
type node struct {
	weight   int64
	rank     int
	children []node
}

// resolution is the weight of the heaviest rank. Integers make equal sums tie exactly.
const resolution = 1 << 20

// NewPartition returns the partition that moves the fewest bytes between facets,
// and then within each, to compute an m×n product. Ranks are indexes of members.
func NewPartition(members []Member, m, n int) *Partition {
	heaviest := slices.MaxFunc(members, func(a, b Member) int { return cmp.Compare(a.Weight, b.Weight) }).Weight
	p := &Partition{}
	var facets []node
	index := map[int]int{}
	for rank, member := range members {
		if _, seen := index[member.Facet]; !seen {
			index[member.Facet] = len(facets)
			facets = append(facets, node{})
		}
		weight := max(1, int64(math.Round(member.Weight/heaviest*resolution)))
		facets[index[member.Facet]].adopt(node{weight: weight, rank: rank})
		p.weights = append(p.weights, float64(weight))
	}
	p.root = arrange(facets, float64(m), float64(n))
	for _, strip := range p.root.children {
		for i, facet := range strip.children {
			height, width := float64(facet.weight)/float64(strip.weight), float64(strip.weight)/float64(p.root.weight)
			strip.children[i] = arrange(facet.children, height*float64(m), width*float64(n))
		}
	}
	return p
}

// Share returns the fraction of a large matrix that a rank owns.
func (p *Partition) Share(rank int) float64 { return p.weights[rank] / float64(p.root.weight) }

func (n *node) adopt(child node) {
	n.weight += child.weight
	n.children = append(n.children, child)
}

// arrange puts members in strips across a height×width rectangle of C. A member needs
// the rows of A and the columns of B that cross its part, so the sum of the parts'
// heights and widths is to be least. Members of like weight then share a strip, and
// what remains is where to cut their sorted list.
func arrange(members []node, height, width float64) node {
	slices.SortStableFunc(members, func(a, b node) int { return cmp.Compare(b.weight, a.weight) })
	sums := make([]int64, len(members)+1)
	for i, member := range members {
		sums[i+1] = sums[i] + member.weight
	}
	widthPerWeight := width / float64(sums[len(members)])

	// cost[i] is the least for members[i:], whose first strip then ends at cut[i].
	cost, cut := make([]float64, len(members)+1), make([]int, len(members))
	for i := len(members) - 1; i >= 0; i-- {
		cost[i] = math.Inf(1)
		// Ties go to the longer strip: it moves rows of B, which need no packing.
		for end := len(members); end > i; end-- {
			widths := float64(float64((sums[end]-sums[i])*int64(end-i)) * widthPerWeight)
			if c := float64(height) + widths + cost[end]; c < cost[i]*(1-1e-9) {
				cost[i], cut[i] = c, end
			}
		}
	}

	var whole node
	for i := 0; i < len(members); i = cut[i] {
		whole.adopt(node{weight: sums[cut[i]] - sums[i], children: members[i:cut[i]]})
	}
	return whole
}

// deal gives each block in turn to the child that would finish it soonest.
func (n *node) deal(blocks []Run) [][]Run {
	hands := make([][]Run, len(n.children))
	finish := func(i int) float64 { return float64(len(hands[i])+1) / float64(n.children[i].weight) }
	for _, block := range blocks {
		next := 0
		for i := 1; i < len(hands); i++ {
			if finish(i) < finish(next) {
				next = i
			}
		}
		hands[next] = append(hands[next], block)
	}
	return hands
}
