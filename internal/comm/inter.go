package comm

import (
	"github.com/gompirun/gompi/collectives"
	"github.com/gompirun/gompi/internal/reduce"
)

// On an intercommunicator, what a whole group needs crosses once, to the
// group's leader (its rank 0), and spreads from there.

// spread gives the caller's group what a member of the other group sends to its leader.
func (k *Call) spread(from int, data []byte) error {
	if k.rank == 0 {
		if err := k.recv(from, data); err != nil {
			return err
		}
	}
	return k.runner.Bcast(data, 0)
}

// swap exchanges out and in between the leaders.
func (k *Call) swap(out, in []byte) error {
	if k.rank != 0 {
		return nil
	}
	return k.exchange(k.remoteBase, out, k.remoteBase, in, nil)
}

func (k *Call) interBarrier() error {
	if err := k.runner.Barrier(); err != nil {
		return err
	}
	if err := k.swap(nil, nil); err != nil {
		return err
	}
	return k.runner.Barrier()
}

func (k *Call) receiveEach(out collectives.Blocks) {
	for rank := range k.remoteSize {
		k.irecv(k.remoteBase+rank, block(out, rank))
	}
}

func (k *Call) sendEach(in collectives.Blocks) {
	for rank := range k.remoteSize {
		k.isend(k.remoteBase+rank, block(in, rank))
	}
}

func (k *Call) gatherRemote(out collectives.Blocks) error {
	if err := k.ready(); err != nil {
		return err
	}
	k.receiveEach(out)
	return k.waitAll()
}

func (k *Call) scatterRemote(in collectives.Blocks) error {
	if err := k.ready(); err != nil {
		return err
	}
	k.sendEach(in)
	return k.waitAll()
}

func (k *Call) interAlltoall(in, out collectives.Blocks) error {
	k.sendEach(in)
	k.receiveEach(out)
	return k.waitAll()
}

func (k *Call) interAllgather(in []byte, out collectives.Blocks) error {
	if err := k.ready(); err != nil {
		return err
	}
	dense := endToEnd(k.scratch(sum(out.Counts)), out.Counts)
	k.isend(k.remoteBase, in)
	if k.rank == 0 {
		k.receiveEach(dense)
	}
	if err := k.waitAll(); err != nil {
		return err
	}
	if err := k.runner.Bcast(dense.Data, 0); err != nil {
		return err
	}
	for rank := range k.remoteSize {
		copy(block(out, rank), block(dense, rank))
	}
	return nil
}

func endToEnd(data []byte, sizes []int) collectives.Blocks {
	offsets := make([]int, len(sizes))
	for i := 1; i < len(sizes); i++ {
		offsets[i] = offsets[i-1] + sizes[i-1]
	}
	return collectives.Blocks{Data: data, Counts: sizes, Offsets: offsets}
}

func (k *Call) reduceAtLeader(in []byte, kernel *reduce.Kernel) (total []byte, err error) {
	if k.rank == 0 {
		total = k.scratch(len(in))
	}
	return total, k.runner.Reduce(in, total, kernel, 0)
}

// reduceAcross leaves the other group's reduction in the leader's out.
func (k *Call) reduceAcross(in, out []byte, kernel *reduce.Kernel) error {
	total, err := k.reduceAtLeader(in, kernel)
	if err != nil {
		return err
	}
	return k.swap(total, out)
}

func (k *Call) interReduceScatter(in, out []byte, sizes []int, kernel *reduce.Kernel) error {
	var theirs []byte
	if k.rank == 0 {
		theirs = k.scratch(len(in))
	}
	if err := k.reduceAcross(in, theirs, kernel); err != nil {
		return err
	}
	return k.runner.Scatterv(endToEnd(theirs, sizes), out, 0)
}

// census returns an entry from every member of either kind of communicator, in the order of members.
func (k *Call) census(own []byte) ([]byte, error) {
	if err := k.ready(); err != nil {
		return nil, err
	}
	all := make([]byte, len(own)*k.members.size())
	ours, theirs := all[len(own)*k.localBase:][:len(own)*k.size], all[len(own)*k.remoteBase:][:len(own)*k.remoteSize]
	if err := k.runner.Allgather(own, ours); err != nil || !k.inter {
		return all, err
	}
	if err := k.swap(ours, theirs); err != nil {
		return nil, err
	}
	return all, k.runner.Bcast(theirs, 0)
}
