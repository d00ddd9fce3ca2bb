package collectives

import "github.com/gompirun/gompi/internal/reduce"

// A Runner runs one rank's side of one collective at a time, and keeps scratch memory between them.
//
// Its methods trust their arguments, and ignore root-only buffers on other ranks. To work
// in place, pass the slice that aliases: the same one twice, unless a method says otherwise.
// After an error the caller must abandon the Peer's pending transfers.
type Runner struct {
	peer    Peer
	all     *team
	choices Choices
	err     error
	folding reduce.Fold
	scratch
}

// NewRunner returns a Runner. All ranks must pass the same choices.
func NewRunner(p Peer, t *Topology, c Choices) *Runner {
	return &Runner{peer: p, all: t.all, choices: c}
}

func (r *Runner) finish() error {
	err := r.err
	r.release(scratchMark{})
	if err != nil || len(r.bytes.room) > keptScratch {
		r.err, r.scratch = nil, scratch{}
	}
	return err
}

// Barrier returns once all ranks have entered it.
func (r *Runner) Barrier() error {
	r.barrier(r.all)
	return r.finish()
}

// Bcast copies root's data to all ranks.
func (r *Runner) Bcast(data []byte, root int) error {
	r.bcast(r.all, data, root)
	return r.finish()
}

// Reduce leaves the reduction of all ranks' send in root's recv.
func (r *Runner) Reduce(send, recv []byte, k *reduce.Kernel, root int) error {
	if r.all.me != root {
		recv = nil
	}
	r.reduce(r.all, send, recv, k, root)
	return r.finish()
}

// Allreduce leaves the reduction of all ranks' send in every recv.
func (r *Runner) Allreduce(send, recv []byte, k *reduce.Kernel) error {
	if t := r.all; t.size == 2 && len(send) <= r.pairLimit(t) && r.choices.forced[allreduceOp] == automatic {
		r.exchange(t, k, recv, send, 1-t.me, send) // all of doubling, which costs less here than choosing it
	} else {
		r.allreduce(t, send, recv, k)
	}
	return r.finish()
}

// Scan reduces over this rank and all lower ones.
func (r *Runner) Scan(send, recv []byte, k *reduce.Kernel) error {
	r.scan(r.all, send, recv, k, inclusive)
	return r.finish()
}

// Exscan reduces over all lower ranks. It leaves rank 0's recv alone.
func (r *Runner) Exscan(send, recv []byte, k *reduce.Kernel) error {
	r.scan(r.all, send, recv, k, exclusive)
	return r.finish()
}

// Gather joins all ranks' send in root's recv. In place, send is root's block of recv.
func (r *Runner) Gather(send, recv []byte, root int) error {
	r.gather(r.all, send, recv, cuts{each: len(send)}, root)
	return r.finish()
}

// Gatherv is Gather with blocks whose sizes only root knows.
func (r *Runner) Gatherv(send []byte, recv Blocks, root int) error {
	r.gatherLinear(r.all, send, recv.block, root)
	return r.finish()
}

// Scatter deals root's send out to all ranks. In place, recv is root's block of send.
func (r *Runner) Scatter(send, recv []byte, root int) error {
	r.scatter(r.all, send, recv, cuts{each: len(recv)}, root)
	return r.finish()
}

// Scatterv is Scatter with blocks whose sizes only root knows.
func (r *Runner) Scatterv(send Blocks, recv []byte, root int) error {
	r.scatterLinear(r.all, send.block, recv, root)
	return r.finish()
}

// Allgather joins all ranks' send in every recv. In place, send is this rank's block of recv.
func (r *Runner) Allgather(send, recv []byte) error {
	c := cuts{each: len(send)}
	copy(c.block(recv, r.all.me), send)
	r.allgather(r.all, recv, c)
	return r.finish()
}

// Allgatherv is Allgather with blocks of any size and place.
func (r *Runner) Allgatherv(send []byte, recv Blocks) error {
	c := r.cutsOf(r.all.size, func(i int) int { return recv.Counts[i] })
	joined, adjacent := recv.Data, recv.adjacent(c)
	if !adjacent {
		joined = r.bytes.take(c.at(r.all.size))
	}
	copy(c.block(joined, r.all.me), send)
	r.allgather(r.all, joined, c)
	if !adjacent && r.err == nil {
		for i := range r.all.size {
			copy(recv.block(i), c.block(joined, i))
		}
	}
	return r.finish()
}

// Alltoall sends block j of rank i's send to block i of rank j's recv.
func (r *Runner) Alltoall(send, recv []byte) error {
	if same(send, recv) {
		send = r.clone(send)
	}
	r.alltoall(r.all, send, recv, cuts{each: len(send) / r.all.size})
	return r.finish()
}

// Alltoallv is Alltoall with blocks of any size and place.
func (r *Runner) Alltoallv(send, recv Blocks) error {
	if same(send.Data, recv.Data) {
		send.Data = r.clone(send.Data)
	}
	r.alltoallPairwise(r.all, send.block, recv.block)
	return r.finish()
}

// ReduceScatterBlock reduces all ranks' send and deals the result out in equal blocks.
// In place, recv is a prefix of send.
func (r *Runner) ReduceScatterBlock(send, recv []byte, k *reduce.Kernel) error {
	r.reduceScatter(r.all, send, recv, cuts{each: len(recv)}, k)
	return r.finish()
}

// ReduceScatter is ReduceScatterBlock with a block of counts[i] bytes for rank i.
func (r *Runner) ReduceScatter(send, recv []byte, counts []int, k *reduce.Kernel) error {
	c := r.cutsOf(r.all.size, func(i int) int { return counts[i] })
	r.reduceScatter(r.all, send, recv[:counts[r.all.me]], c, k)
	return r.finish()
}
