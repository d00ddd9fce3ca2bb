package mpi

import "github.com/gompirun/gompi/internal/comm"

// Ibarrier starts a Barrier.
//
// A non-blocking collective takes its place in the communicator's order when it
// is started, and goes on with no further call. Its buffers, counts and displacements
// belong to it until the request is collected. It cannot be cancelled.
func (c *Comm) Ibarrier() Request {
	return c.start(comm.Barrier, func(call *comm.Call) error { return call.Barrier() })
}

// Ibcast starts a Bcast.
func (c *Comm) Ibcast(b Buffer, root int) Request {
	return c.start(comm.Bcast, func(call *comm.Call) error { return call.Bcast(b.desc(), root) })
}

// Igather starts a Gather.
func (c *Comm) Igather(send, recv Buffer, root int) Request {
	return c.start(comm.Gather, func(call *comm.Call) error { return call.Gather(send.desc(), recv.desc(), root) })
}

// Igatherv starts a Gatherv.
func (c *Comm) Igatherv(send Buffer, recv Blocks, root int) Request {
	return c.start(comm.Gatherv, func(call *comm.Call) error { return call.Gatherv(send.desc(), recv.blocks(), root) })
}

// Iscatter starts a Scatter.
func (c *Comm) Iscatter(send, recv Buffer, root int) Request {
	return c.start(comm.Scatter, func(call *comm.Call) error { return call.Scatter(send.desc(), recv.desc(), root) })
}

// Iscatterv starts a Scatterv.
func (c *Comm) Iscatterv(send Blocks, recv Buffer, root int) Request {
	return c.start(comm.Scatterv, func(call *comm.Call) error { return call.Scatterv(send.blocks(), recv.desc(), root) })
}

// Iallgather starts an Allgather.
func (c *Comm) Iallgather(send, recv Buffer) Request {
	return c.start(comm.Allgather, func(call *comm.Call) error { return call.Allgather(send.desc(), recv.desc()) })
}

// Iallgatherv starts an Allgatherv.
func (c *Comm) Iallgatherv(send Buffer, recv Blocks) Request {
	return c.start(comm.Allgatherv, func(call *comm.Call) error { return call.Allgatherv(send.desc(), recv.blocks()) })
}

// Ialltoall starts an Alltoall.
func (c *Comm) Ialltoall(send, recv Buffer) Request {
	return c.start(comm.Alltoall, func(call *comm.Call) error { return call.Alltoall(send.desc(), recv.desc()) })
}

// Ialltoallv starts an Alltoallv.
func (c *Comm) Ialltoallv(send, recv Blocks) Request {
	return c.start(comm.Alltoallv, func(call *comm.Call) error { return call.Alltoallv(send.blocks(), recv.blocks()) })
}

// Ireduce starts a Reduce.
func (c *Comm) Ireduce(send, recv Buffer, op Op, root int) Request {
	return c.start(comm.Reduce, func(call *comm.Call) error { return call.Reduce(send.desc(), recv.desc(), op.core(), root) })
}

// Iallreduce starts an Allreduce.
func (c *Comm) Iallreduce(send, recv Buffer, op Op) Request {
	return c.start(comm.Allreduce, func(call *comm.Call) error { return call.Allreduce(send.desc(), recv.desc(), op.core()) })
}

// IreduceScatterBlock starts a ReduceScatterBlock.
func (c *Comm) IreduceScatterBlock(send, recv Buffer, op Op) Request {
	return c.start(comm.ReduceScatterBlock, func(call *comm.Call) error { return call.ReduceScatterBlock(send.desc(), recv.desc(), op.core()) })
}

// IreduceScatter starts a ReduceScatter.
func (c *Comm) IreduceScatter(send, recv Buffer, counts []int, op Op) Request {
	return c.start(comm.ReduceScatter, func(call *comm.Call) error { return call.ReduceScatter(send.desc(), recv.desc(), counts, op.core()) })
}

// Iscan starts a Scan.
func (c *Comm) Iscan(send, recv Buffer, op Op) Request {
	return c.start(comm.Scan, func(call *comm.Call) error { return call.Scan(send.desc(), recv.desc(), op.core()) })
}

// Iexscan starts an Exscan.
func (c *Comm) Iexscan(send, recv Buffer, op Op) Request {
	return c.start(comm.Exscan, func(call *comm.Call) error { return call.Exscan(send.desc(), recv.desc(), op.core()) })
}

func (c *Comm) start(kind comm.Kind, run func(*comm.Call) error) Request {
	return Request(c.core().Start(kind, run))
}
