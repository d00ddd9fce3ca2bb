package collectives

type collective uint8

const (
	barrierOp collective = iota
	bcastOp
	reduceOp
	allreduceOp
	scanOp // and Exscan
	gatherOp
	scatterOp
	allgatherOp // and Allgatherv
	alltoallOp
	reduceScatterOp

	collectiveCount
)

var collectiveNames = [collectiveCount]string{
	"barrier", "bcast", "reduce", "allreduce", "scan", "gather", "scatter", "allgather", "alltoall", "reducescatter",
}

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
var preconditions = [collectiveCount][algorithmCount]facts{
	barrierOp: {dissemination: always, star: always, byHosts: manyHosts, byFacets: manyFacets},
	bcastOp:   {tree: always, chain: always, byHosts: manyHosts, byFacets: manyFacets},
	reduceOp: {
		tree: always, chain: always, viaGather: gatherable,
		byHosts: manyHosts | regroupable, byFacets: manyFacets | regroupable,
	},
	allreduceOp: {
		doubling: always, halving: always, star: always, ring: commutative, viaGather: gatherable,
		byHosts: manyHosts | regroupable, byFacets: manyFacets | regroupable,
	},
	scanOp:      {doubling: always, chain: always, viaGather: gatherable, byFacets: manyFacets | contiguous},
	gatherOp:    {tree: always, linear: always},
	scatterOp:   {tree: always, linear: always},
	allgatherOp: {bruck: always, ring: always, byHosts: manyHosts, byFacets: manyFacets},
	alltoallOp:  {pairwise: always, bruck: always, byFacets: manyFacets | gatherable},
	reduceScatterOp: {
		pairwise: always, viaAllreduce: always,
		byHosts: manyHosts | regroupable, byFacets: manyFacets | regroupable,
	},
}

// A call is all that an algorithm is chosen from. It is the same on every member of the team.
type call struct {
	op    collective
	facts facts
	ranks int
	bytes int // of the largest buffer

	pairLimit int
}

func (t *team) describe(op collective, bytes int, commutes bool) call {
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
	return call{op: op, facts: f, ranks: t.size, bytes: bytes}
}

func (c call) allows(a algorithm) bool {
	needs := preconditions[c.op][a]
	return needs != 0 && c.facts&needs == needs
}

func (r *Runner) choose(t *team, op collective, bytes int, commutes bool) algorithm {
	c := t.describe(op, bytes, commutes)
	if forced := r.choices.forced[op]; c.allows(forced) {
		return forced
	}
	if r.choices.Crowded && !t.spread && c.suitsStar() {
		return star
	}
	c.pairLimit = r.pairLimit(t)
	return c.fastest()
}
