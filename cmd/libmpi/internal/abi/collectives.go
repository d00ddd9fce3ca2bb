package abi

import (
	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/mpi"
)

// collective is a call with its arguments decoded, ready for any of its three forms.
type collective struct {
	on   *communicator
	kind comm.Kind
	run  func(*comm.Call) error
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
	dup, err := c.on.Dup()
	if err != nil {
		return requestNull, err
	}
	own := &communicator{Comm: dup}
	own.handle = c.on.handle
	own.handler.Store(c.on.errhandler())
	return own.newPersistent(func() (comm.Request, error) { return own.core().Start(c.kind, c.run), nil }), nil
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
	return own.or(whole), whole
}

func (c *communicator) rootedBlocks(own share, each shares, root int) (part buffer.Desc, all buffer.Blocks) {
	if !c.isRoot(root) {
		return own.desc(), all
	}
	all = each.blocks(c.RemoteSize())
	return own.or(all.Whole()), all
}

func mpiBarrier(c *communicator) collective { return collective{c, comm.Barrier, (*comm.Call).Barrier} }

func mpiBcast(s share, root int, c *communicator) collective {
	b := s.desc()
	return collective{c, comm.Bcast, func(k *comm.Call) error { return k.Bcast(b, root) }}
}

func mpiGather(send, recv share, root int, c *communicator) collective {
	in, out := c.rooted(send, recv, root)
	return collective{c, comm.Gather, func(k *comm.Call) error { return k.Gather(in, out, root) }}
}

func mpiGatherv(send share, recv shares, root int, c *communicator) collective {
	in, out := c.rootedBlocks(send, recv, root)
	return collective{c, comm.Gatherv, func(k *comm.Call) error { return k.Gatherv(in, out, root) }}
}

func mpiScatter(send, recv share, root int, c *communicator) collective {
	out, in := c.rooted(recv, send, root)
	return collective{c, comm.Scatter, func(k *comm.Call) error { return k.Scatter(in, out, root) }}
}

func mpiScatterv(send shares, recv share, root int, c *communicator) collective {
	out, in := c.rootedBlocks(recv, send, root)
	return collective{c, comm.Scatterv, func(k *comm.Call) error { return k.Scatterv(in, out, root) }}
}

func mpiAllgather(send, recv share, c *communicator) collective {
	in, out := c.rooted(send, recv, mpi.Root)
	return collective{c, comm.Allgather, func(k *comm.Call) error { return k.Allgather(in, out) }}
}

func mpiAllgatherv(send share, recv shares, c *communicator) collective {
	in, out := c.rootedBlocks(send, recv, mpi.Root)
	return collective{c, comm.Allgatherv, func(k *comm.Call) error { return k.Allgatherv(in, out) }}
}

func mpiAlltoall(send, recv share, c *communicator) collective {
	if send.at == inPlace {
		send = recv
	}
	in, out := send.times(c.RemoteSize()), recv.times(c.RemoteSize())
	return collective{c, comm.Alltoall, func(k *comm.Call) error { return k.Alltoall(in, out) }}
}

func mpiAlltoallv(send, recv shares, c *communicator) collective {
	if send.at == inPlace {
		send = recv
	}
	return c.exchange(send.blocks(c.RemoteSize()), recv.blocks(c.RemoteSize()))
}

func mpiAlltoallw(send, recv typedShares, c *communicator) collective {
	if send.at == inPlace {
		send = recv
	}
	return c.exchange(send.blocks(c.RemoteSize()), recv.blocks(c.RemoteSize()))
}

func (c *communicator) exchange(in, out buffer.Blocks) collective {
	return collective{c, comm.Alltoallv, func(k *comm.Call) error { return k.Alltoallv(in, out) }}
}

// operands describes a reduction whose input has the shape of its result.
func operands(send address, recv share, op *operation) (in, out buffer.Desc, bound comm.Op) {
	return op.vet(recv.like(send), 1), recv.desc(), op.on(recv.typ)
}

func mpiReduce(send address, recv share, op *operation, root int, c *communicator) collective {
	in, out, bound := operands(send, recv, op)
	return collective{c, comm.Reduce, func(k *comm.Call) error { return k.Reduce(in, out, bound, root) }}
}

func mpiAllreduce(send address, recv share, op *operation, c *communicator) collective {
	in, out, bound := operands(send, recv, op)
	return collective{c, comm.Allreduce, func(k *comm.Call) error { return k.Allreduce(in, out, bound) }}
}

func mpiScan(send address, recv share, op *operation, c *communicator) collective {
	in, out, bound := operands(send, recv, op)
	return collective{c, comm.Scan, func(k *comm.Call) error { return k.Scan(in, out, bound) }}
}

func mpiExscan(send address, recv share, op *operation, c *communicator) collective {
	in, out, bound := operands(send, recv, op)
	return collective{c, comm.Exscan, func(k *comm.Call) error { return k.Exscan(in, out, bound) }}
}

func mpiReduceLocal(in address, inout share, op *operation) error {
	return comm.ReduceLocal(operands(in, inout, op))
}

func mpiReduceScatterBlock(send address, recv share, op *operation, c *communicator) collective {
	in, out, bound := op.vet(recv.like(send), c.Size()), recv.desc(), op.on(recv.typ)
	return collective{c, comm.ReduceScatterBlock, func(k *comm.Call) error { return k.ReduceScatterBlock(in, out, bound) }}
}

func mpiReduceScatter(send, recv address, each array, typ handle, op *operation, c *communicator) collective {
	counts, err := each.read(c.Size())
	if err != nil {
		return collective{c, comm.ReduceScatter, func(*comm.Call) error { return mpierr.New(mpi.ErrArg, "%w", err) }}
	}
	all := share{at: recv, typ: typ}.like(send)
	for _, count := range counts {
		all.count += count
	}
	in, out, bound := op.vet(all, 1), share{recv, counts[c.Rank()], typ}.desc(), op.on(typ)
	return collective{c, comm.ReduceScatter, func(k *comm.Call) error { return k.ReduceScatter(in, out, counts, bound) }}
}
