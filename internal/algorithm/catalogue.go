package algorithm

// An Op is a collective operation.
type Op uint8

// The operations. The first ones have a choice of algorithms.
const (
	Barrier Op = iota
	Bcast
	Reduce
	Allreduce
	Scan
	Gather
	Scatter
	Allgather
	Alltoall
	ReduceScatter

	Exscan     // chosen as Scan is
	Allgatherv // chosen as Allgather is
	Gatherv
	Scatterv
	Alltoallv
	NeighborAllgather
	NeighborAlltoall

	choosableOps = Exscan
)

var opNames = [choosableOps]string{
	"barrier", "bcast", "reduce", "allreduce", "scan", "gather", "scatter", "allgather", "alltoall", "reducescatter",
}

// String names an Op that has a choice of algorithms.
func (op Op) String() string { return opNames[op] }

type algorithm uint8

const (
	automatic algorithm = iota
	tree
	chain
	linear
	dissemination
	doubling
	halving
	ring
	bruck
	pairwise
	star
	viaGather
	viaAllreduce
	byHosts
	byFacets

	algorithmCount
)

var algorithmNames = [algorithmCount]string{
	"auto", "tree", "chain", "linear", "dissemination", "doubling", "halving", "ring", "bruck", "pairwise", "star",
	"gather", "allreduce", "hosts", "facets",
}

// facts are what is true of a call, and so what an algorithm can require.
type facts uint8

const (
	always      facts = 1 << iota
	manyFacets        // the team spans facets
	manyHosts         // it is in one facet, on several hosts, of which one has several members
	commutative       // the operation is
	contiguous        // each facet or host holds consecutive ranks
	regroupable       // commutative or contiguous: parts may be reduced on their own
	gatherable        // one rank can hold all ranks' input
)

// gatherLimit is the most bytes that an algorithm may pile up on one rank beyond the size of its buffers.
const gatherLimit = 32 << 20

// preconditions lists each collective's algorithms, and what each needs in order to be correct.
var preconditions = [choosableOps][algorithmCount]facts{
	Barrier: {dissemination: always, tree: always, star: always, byHosts: manyHosts, byFacets: manyFacets},
	Bcast:   {tree: always, chain: always, byHosts: manyHosts, byFacets: manyFacets},
	Reduce: {
		tree: always, chain: always, viaGather: gatherable,
		byHosts: manyHosts | regroupable, byFacets: manyFacets | regroupable,
	},
	Allreduce: {
		doubling: always, halving: always, tree: always, star: always, ring: commutative, viaGather: gatherable,
		byHosts: manyHosts | regroupable, byFacets: manyFacets | regroupable,
	},
	Scan:      {doubling: always, chain: always, viaGather: gatherable, byFacets: manyFacets | contiguous},
	Gather:    {tree: always, linear: always},
	Scatter:   {tree: always, linear: always},
	Allgather: {bruck: always, ring: always, pairwise: always, byHosts: manyHosts, byFacets: manyFacets},
	Alltoall:  {pairwise: always, bruck: always, byFacets: manyFacets | gatherable},
	ReduceScatter: {
		pairwise: always, viaAllreduce: always,
		byHosts: manyHosts | regroupable, byFacets: manyFacets | regroupable,
	},
}

// A situation is all that an algorithm is chosen from. It is the same on every member of the team.
type situation struct {
	op    Op
	facts facts
	ranks int
	bytes int // of the largest buffer

	piece   int  // what each rank swaps at a time in a large allreduce
	crowded bool // the team shares one host, where ranks outnumber cores
}

func (t *team) describe(op Op, bytes int, commutes bool) situation {
	f := always
	if s := t.split; s != nil {
		if s.facets {
			f |= manyFacets
		} else {
			f |= manyHosts
		}
		if s.order == nil {
			f |= contiguous | regroupable
		}
	}
	if commutes {
		f |= commutative | regroupable
	}
	if bytes <= gatherLimit && bytes*t.size <= gatherLimit {
		f |= gatherable
	}
	return situation{op: op, facts: f, ranks: t.size, bytes: bytes}
}

func (c situation) allows(a algorithm) bool {
	needs := preconditions[c.op][a]
	return needs != 0 && c.facts&needs == needs
}

// choose returns an algorithm of messages, and whether its like on the board should take its place.
func (b *builder) choose(t *team, op Op, bytes int) (_ algorithm, onBoard bool) {
	c := t.describe(op, bytes, b.commutes)
	if forced := b.choices.forced[op]; c.allows(forced) {
		return forced, false
	}
	c.piece, c.crowded = b.swapSegment(t), b.choices.Crowded && !t.spread
	a := c.fastest()
	return a, b.hasBoard && !t.spread && t.size > 1 && b.element <= maxPost/t.size && c.suitsBoard(a)
}
