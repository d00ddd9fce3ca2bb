package collectives

import "github.com/gompirun/gompi/internal/reduce"

// Each function here runs a collective on any team, so two-level algorithms call them on their parts.
// The recv of a reduce is nil except on its root.

func (r *Runner) barrier(t *team) {
	switch r.choose(t, barrierOp, 0, true) {
	case byFacets:
		r.allreduceFacets(t, nil, nil, signal)
	case byHosts:
		r.allreduceHosts(t, nil, nil, signal)
	case star:
		r.allreduceStar(t, nil, nil, signal)
	default:
		r.barrierDissemination(t)
	}
}

// signal is the kernel of a reduction of nothing, which only tells that all have arrived.
var signal = &reduce.Kernel{Size: 1, Commutative: true}

func (r *Runner) bcast(t *team, data []byte, root int) {
	switch r.choose(t, bcastOp, len(data), true) {
	case byFacets:
		r.bcastFacets(t, data, root)
	case byHosts:
		r.bcastHosts(t, data, root)
	case chain:
		r.bcastChain(t, data, root)
	default:
		r.bcastTree(t, data, root)
	}
}

func (r *Runner) reduce(t *team, send, recv []byte, k *reduce.Kernel, root int) {
	defer r.release(r.mark())
	switch r.choose(t, reduceOp, len(send), k.Commutative) {
	case byFacets:
		r.reduceFacets(t, send, recv, k, root)
	case byHosts:
		r.reduceHosts(t, send, recv, k, root)
	case viaGather:
		r.reduceViaGather(t, send, recv, k, root)
	case chain:
		r.reduceChain(t, send, recv, k, root)
	default:
		r.reduceTree(t, send, recv, k, root)
	}
}

func (r *Runner) allreduce(t *team, send, recv []byte, k *reduce.Kernel) {
	if t.size == 1 {
		copy(recv, send)
		return
	}
	m := r.mark()
	switch r.choose(t, allreduceOp, len(send), k.Commutative) {
	case doubling:
		r.allreduceDoubling(t, send, recv, k)
	case star:
		r.allreduceStar(t, send, recv, k)
	case byFacets:
		r.allreduceFacets(t, send, recv, k)
	case byHosts:
		r.allreduceHosts(t, send, recv, k)
	case viaGather:
		r.prefixViaGather(t, send, recv, k, t.size)
	case ring:
		r.allreduceRing(t, send, recv, k)
	default:
		r.allreduceHalving(t, send, recv, k)
	}
	r.release(m)
}

// A scanKind is how many of its own operands a rank's result includes.
type scanKind int

const (
	exclusive scanKind = 0
	inclusive scanKind = 1
)

func (r *Runner) scan(t *team, send, recv []byte, k *reduce.Kernel, kind scanKind) {
	defer r.release(r.mark())
	switch r.choose(t, scanOp, len(send), k.Commutative) {
	case byFacets:
		r.scanFacets(t, send, recv, k, kind)
	case viaGather:
		r.prefixViaGather(t, send, recv, k, t.me+int(kind))
	case chain:
		r.scanChain(t, send, recv, k, kind)
	default:
		r.scanDoubling(t, send, recv, k, kind)
	}
}

func (r *Runner) gather(t *team, send, recv []byte, c cuts, root int) {
	defer r.release(r.mark())
	if r.choose(t, gatherOp, c.at(t.size), true) == tree {
		r.gatherTree(t, send, recv, c, root)
	} else {
		r.gatherLinear(t, send, func(i int) []byte { return c.block(recv, i) }, root)
	}
}

func (r *Runner) scatter(t *team, send, recv []byte, c cuts, root int) {
	defer r.release(r.mark())
	if r.choose(t, scatterOp, c.at(t.size), true) == tree {
		r.scatterTree(t, send, recv, c, root)
	} else {
		r.scatterLinear(t, func(i int) []byte { return c.block(send, i) }, recv, root)
	}
}

// allgather fills in the rest of data, which holds this member's block.
func (r *Runner) allgather(t *team, data []byte, c cuts) {
	defer r.release(r.mark())
	switch r.choose(t, allgatherOp, c.at(t.size), true) {
	case byFacets, byHosts:
		r.allgatherLeaders(t, data, c)
	case ring:
		r.allgatherRing(t, data, c)
	default:
		r.allgatherBruck(t, data, c)
	}
}

func (r *Runner) alltoall(t *team, send, recv []byte, c cuts) {
	switch r.choose(t, alltoallOp, len(send), true) {
	case byFacets:
		r.alltoallFacets(t, send, recv, c)
	case bruck:
		r.alltoallBruck(t, send, recv, c)
	default:
		r.alltoallPairwise(t,
			func(i int) []byte { return c.block(send, i) },
			func(i int) []byte { return c.block(recv, i) })
	}
}

func (r *Runner) reduceScatter(t *team, send, recv []byte, c cuts, k *reduce.Kernel) {
	defer r.release(r.mark())
	send = send[:c.at(t.size)]
	switch r.choose(t, reduceScatterOp, len(send), k.Commutative) {
	case byFacets, byHosts:
		r.reduceScatterLeaders(t, send, recv, c, k)
	case viaAllreduce:
		total := r.bytes.take(len(send))
		r.allreduce(t, send, total, k)
		copy(recv, c.block(total, t.me))
	default:
		r.reduceScatterPairwise(t, send, recv, c, k)
	}
}
