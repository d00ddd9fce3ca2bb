package mpi

import "github.com/gompirun/gompi/internal/comm"

// Barrier returns once every rank has called it.
func (c *Comm) Barrier() error {
	call := c.core().Begin(comm.Barrier)
	return call.End(call.Barrier())
}

// Bcast copies the root's b to every other rank's.
//
// In this and every collective with a root, on an intercommunicator the root
// passes [Root], the rest of its group pass ProcNull and take no part, and the
// other group passes the root's rank.
func (c *Comm) Bcast(b Buffer, root int) error {
	call := c.core().Begin(comm.Bcast)
	return call.End(call.Bcast(b.desc(), root))
}

// Gather puts every rank's send in the root's recv, in order of rank. recv is
// Size() times as large as send, and ignored elsewhere.
//
// In place: the root passes recv twice, with its own share already there.
func (c *Comm) Gather(send, recv Buffer, root int) error {
	call := c.core().Begin(comm.Gather)
	return call.End(call.Gather(send.desc(), recv.desc(), root))
}

// Gatherv is Gather for shares of any sizes. Each must fill its block.
//
// In place: the root's send is the buffer that recv was split from.
func (c *Comm) Gatherv(send Buffer, recv Blocks, root int) error {
	call := c.core().Begin(comm.Gatherv)
	return call.End(call.Gatherv(send.desc(), recv.blocks(), root))
}

// Scatter gives each rank in turn an equal share of the root's send, which is
// Size() times as large as recv, and ignored elsewhere.
//
// In place: the root passes send twice, and its own share stays there.
func (c *Comm) Scatter(send, recv Buffer, root int) error {
	call := c.core().Begin(comm.Scatter)
	return call.End(call.Scatter(send.desc(), recv.desc(), root))
}

// Scatterv is Scatter for shares of any sizes. Each must fill its recv.
//
// In place: the root's recv is the buffer that send was split from.
func (c *Comm) Scatterv(send Blocks, recv Buffer, root int) error {
	call := c.core().Begin(comm.Scatterv)
	return call.End(call.Scatterv(send.blocks(), recv.desc(), root))
}

// Allgather is Gather with every rank as the root. On an intercommunicator,
// this and the other collectives without a root give each group the other's data.
func (c *Comm) Allgather(send, recv Buffer) error {
	call := c.core().Begin(comm.Allgather)
	return call.End(call.Allgather(send.desc(), recv.desc()))
}

// Allgatherv is Gatherv with every rank as the root.
func (c *Comm) Allgatherv(send Buffer, recv Blocks) error {
	call := c.core().Begin(comm.Allgatherv)
	return call.End(call.Allgatherv(send.desc(), recv.blocks()))
}

// Alltoall divides send and recv into Size() equal shares, and copies share j of
// rank i's send to share i of rank j's recv.
func (c *Comm) Alltoall(send, recv Buffer) error {
	call := c.core().Begin(comm.Alltoall)
	return call.End(call.Alltoall(send.desc(), recv.desc()))
}

// Alltoallv is Alltoall for shares of any sizes and, with [Parts], any types.
func (c *Comm) Alltoallv(send, recv Blocks) error {
	call := c.core().Begin(comm.Alltoallv)
	return call.End(call.Alltoallv(send.blocks(), recv.blocks()))
}

// Reduce combines all ranks' send, element by element, into the root's recv,
// which is as large as send, and ignored elsewhere.
func (c *Comm) Reduce(send, recv Buffer, op Op, root int) error {
	call := c.core().Begin(comm.Reduce)
	return call.End(call.Reduce(send.desc(), recv.desc(), op.core(), root))
}

// Allreduce is Reduce with every rank as the root.
func (c *Comm) Allreduce(send, recv Buffer, op Op) error {
	call := c.core().Begin(comm.Allreduce)
	return call.End(call.Allreduce(send.desc(), recv.desc(), op.core()))
}

// ReduceScatterBlock combines all ranks' send and scatters the result in equal shares.
//
// In place: pass send twice, and find the share at its start.
func (c *Comm) ReduceScatterBlock(send, recv Buffer, op Op) error {
	call := c.core().Begin(comm.ReduceScatterBlock)
	return call.End(call.ReduceScatterBlock(send.desc(), recv.desc(), op.core()))
}

// ReduceScatter is ReduceScatterBlock where rank i's share has counts[i] items.
func (c *Comm) ReduceScatter(send, recv Buffer, counts []int, op Op) error {
	call := c.core().Begin(comm.ReduceScatter)
	return call.End(call.ReduceScatter(send.desc(), recv.desc(), counts, op.core()))
}

// Scan combines the send of ranks 0 to i into rank i's recv. It needs an intracommunicator.
func (c *Comm) Scan(send, recv Buffer, op Op) error {
	call := c.core().Begin(comm.Scan)
	return call.End(call.Scan(send.desc(), recv.desc(), op.core()))
}

// Exscan is Scan over ranks 0 to i-1. Rank 0's recv is left alone.
func (c *Comm) Exscan(send, recv Buffer, op Op) error {
	call := c.core().Begin(comm.Exscan)
	return call.End(call.Exscan(send.desc(), recv.desc(), op.core()))
}
