package abi

import (
	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/mpi"
)

// collective is a call with its arguments decoded, ready for any of its three
// forms. It is not a closure, so that a blocking call allocates nothing.
type collective struct {
	on      *communicator
	kind    comm.Kind
	in, out buffer.Desc
	op      comm.Op
	root    int
	lists   *blockLists
}

func (c *collective) run(k *comm.Call) error {
	k.AllowShortBlocks()
	switch c.kind {
	case comm.Bcast:
		return k.Bcast(c.out, c.root)
	case comm.Gather:
		return k.Gather(c.in, c.out, c.root)
	case comm.Gatherv:
		return k.Gatherv(c.in, c.lists.out, c.root)
	case comm.Scatter:
		return k.Scatter(c.in, c.out, c.root)
	case comm.Scatterv:
		return k.Scatterv(c.lists.in, c.out, c.root)
	case comm.Allgather:
		return k.Allgather(c.in, c.out)
	case comm.Allgatherv:
		return k.Allgatherv(c.in, c.lists.out)
	case comm.Alltoall:
		return k.Alltoall(c.in, c.out)
	case comm.Alltoallv:
		return k.Alltoallv(c.lists.in, c.lists.out)
	case comm.Reduce:
		return k.Reduce(c.in, c.out, c.op, c.root)
	case comm.Allreduce:
		return k.Allreduce(c.in, c.out, c.op)
	case comm.ReduceScatterBlock:
		return k.ReduceScatterBlock(c.in, c.out, c.op)
	case comm.ReduceScatter:
		return k.ReduceScatter(c.in, c.out, c.lists.counts, c.op)
	case comm.Scan:
		return k.Scan(c.in, c.out, c.op)
	case comm.Exscan:
		return k.Exscan(c.in, c.out, c.op)
	case comm.NeighborAllgather:
		return k.NeighborAllgather(c.in, c.out)
	case comm.NeighborAllgatherv:
		return k.NeighborAllgatherv(c.in, c.lists.out)
	case comm.NeighborAlltoall:
		return k.NeighborAlltoall(c.in, c.out)
	case comm.NeighborAlltoallv:
		return k.NeighborAlltoallv(c.lists.in, c.lists.out)
	}
	return k.Barrier()
}

func (c collective) wait() error {
	k := c.on.core().Begin(c.kind)
	return k.End(c.run(k))
}

func (c collective) start() (handle, error) {
	return newRequest(&c.on.object, c.on.core().Start(c.kind, c.run)), nil
}

// prepare gives the request a communicator of its own, since ranks may start persistent collectives in different orders.
func (c collective) prepare() (handle, error) {
	c.on.lists = nil // the request keeps them
	dup, err := c.on.Dup()
	if err != nil {
		return requestNull, err
	}
	own := &communicator{Comm: dup}
	own.handle = c.on.handle
	own.handler.Store(c.on.errhandler())
	return own.newPersistent(behavior{begin: func() (comm.Request, error) { return own.core().Start(c.kind, c.run), nil }}), nil
}

func (c *communicator) isRoot(root int) bool {
	return root == mpi.Root || root == c.Rank() && !c.IsInter()
}

// or describes s, or for MPI_IN_PLACE returns whole: package mpi works in place if it gets one buffer twice.
func (s share) or(whole buffer.Desc) buffer.Desc {
	if s.at == inPlace {
		return whole
	}
	return s.desc()
}

// rooted describes the buffers of a gather or scatter. Only the root has the whole.
func (c *communicator) rooted(own, each share, root int) (part, whole buffer.Desc) {
	if !c.isRoot(root) {
		return own.desc(), whole
	}
	whole = each.times(c.RemoteSize())
	if own.at != inPlace && !c.IsInter() && each.block(c.Rank()).aliases(own.at) && own.count > 0 {
		return buffer.Invalid(errAliased), whole
	}
	return own.or(whole), whole
}

// rootedBlocks is rooted for blocks of any sizes. The lists have the whole as both input and output.
func (c *communicator) rootedBlocks(own share, each shares, root int) (part buffer.Desc, lists *blockLists) {
	if lists = c.emptyLists(); !c.isRoot(root) {
		return own.desc(), lists
	}
	lists.in = lists.blocks(each, c.RemoteSize())
	lists.out = lists.in
	return own.or(lists.in.Whole()), lists
}

func mpiBarrier(c *communicator) collective { return collective{on: c, kind: comm.Barrier} }

func mpiBcast(s share, root int, c *communicator) collective {
	return collective{on: c, kind: comm.Bcast, out: s.desc(), root: root}
}

func mpiGather(send, recv share, root int, c *communicator) collective {
	in, out := c.rooted(send, recv, root)
	return collective{on: c, kind: comm.Gather, in: in, out: out, root: root}
}

func mpiGatherv(send share, recv shares, root int, c *communicator) collective {
	in, lists := c.rootedBlocks(send, recv, root)
	return collective{on: c, kind: comm.Gatherv, in: in, lists: lists, root: root}
}

func mpiScatter(send, recv share, root int, c *communicator) collective {
	out, in := c.rooted(recv, send, root)
	return collective{on: c, kind: comm.Scatter, in: in, out: out, root: root}
}

func mpiScatterv(send shares, recv share, root int, c *communicator) collective {
	out, lists := c.rootedBlocks(recv, send, root)
	return collective{on: c, kind: comm.Scatterv, lists: lists, out: out, root: root}
}

func mpiAllgather(send, recv share, c *communicator) collective {
	in, out := c.rooted(send, recv, mpi.Root)
	return collective{on: c, kind: comm.Allgather, in: in, out: out}
}

func mpiAllgatherv(send share, recv shares, c *communicator) collective {
	in, lists := c.rootedBlocks(send, recv, mpi.Root)
	return collective{on: c, kind: comm.Allgatherv, in: in, lists: lists}
}

func mpiAlltoall(send, recv share, c *communicator) collective {
	out := recv.times(c.RemoteSize())
	in := out
	if recv.aliases(send.at) {
		in = buffer.Invalid(errAliased)
	} else if send.at != inPlace {
		in = send.times(c.RemoteSize())
	}
	return collective{on: c, kind: comm.Alltoall, in: in, out: out}
}

func mpiAlltoallv(send, recv shares, c *communicator) collective {
	if send.at == inPlace {
		send = recv
	}
	lists := c.emptyLists()
	lists.in, lists.out = lists.blocks(send, c.RemoteSize()), lists.blocks(recv, c.RemoteSize())
	return collective{on: c, kind: comm.Alltoallv, lists: lists}
}

func mpiAlltoallw(send, recv typedShares, c *communicator) collective {
	if send.at == inPlace {
		send = recv
	}
	lists := c.emptyLists()
	lists.in, lists.out = lists.typedBlocks(send, c.RemoteSize()), lists.typedBlocks(recv, c.RemoteSize())
	return collective{on: c, kind: comm.Alltoallv, lists: lists}
}

// aliases reports the misuse of one buffer as two. Open MPI often lets it pass, and so programs built for it may rely on that.
func (s share) aliases(other address) bool {
	return s.at == other && s.count > 0 && other != 0 && family != openMPI
}

// reduction describes one whose input is n times as long as its result.
func (c *communicator) reduction(kind comm.Kind, send address, recv share, n int, op *operation) collective {
	call := collective{on: c, kind: kind, in: op.vet(recv.like(send), n), out: recv.desc(), op: op.on(recv.typ)}
	if kind != comm.Reduce && recv.aliases(send) {
		call.in = buffer.Invalid(errAliased)
	}
	return call
}

func mpiReduce(send address, recv share, op *operation, root int, c *communicator) collective {
	call := c.reduction(comm.Reduce, send, recv, 1, op)
	switch call.root = root; {
	case c.IsInter():
	case root == c.Rank() && recv.aliases(send):
		call.in = buffer.Invalid(errAliased)
	case root != c.Rank() && send == inPlace:
		call.in = buffer.Invalid(errInPlace)
	}
	return call
}

func mpiAllreduce(send address, recv share, op *operation, c *communicator) collective {
	return c.reduction(comm.Allreduce, send, recv, 1, op)
}

func mpiScan(send address, recv share, op *operation, c *communicator) collective {
	return c.reduction(comm.Scan, send, recv, 1, op)
}

func mpiExscan(send address, recv share, op *operation, c *communicator) collective {
	return c.reduction(comm.Exscan, send, recv, 1, op)
}

func mpiReduceScatterBlock(send address, recv share, op *operation, c *communicator) collective {
	return c.reduction(comm.ReduceScatterBlock, send, recv, c.Size(), op)
}

func mpiReduceScatter(send, recv address, each array, typ handle, op *operation, c *communicator) collective {
	lists := c.emptyLists()
	if lists.counts = nil; each.check(c.Size()) == nil { // or else the collective reports that they are missing
		lists.counts = lists.read(each, c.Size())
	}
	all, own := share{at: recv, typ: typ}.like(send), share{at: recv, typ: typ}
	for rank, count := range lists.counts {
		if all.count += count; rank == c.Rank() {
			own.count = count
		}
	}
	return collective{on: c, kind: comm.ReduceScatter, in: op.vet(all, 1), out: own.desc(), op: op.on(typ), lists: lists}
}

func mpiReduceLocal(in address, inout share, op *operation) error {
	switch {
	case in == inPlace:
		return errInPlace
	case inout.aliases(in):
		return errAliased
	}
	return comm.ReduceLocal(op.vet(inout.like(in), 1), inout.desc(), op.on(inout.typ))
}
