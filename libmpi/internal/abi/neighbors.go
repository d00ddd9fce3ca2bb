package abi

import (
	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/comm"
)

// degrees counts the caller's neighbours. Without a topology there are none, and the collective reports that.
func (c *communicator) degrees() (sources, dests int) {
	if t := c.core().Topology(); t != nil {
		return len(t.Sources), len(t.Dests)
	}
	return 0, 0
}

// among describes a share for each of n neighbours. A rank that has none may pass any buffer.
func (s share) among(n int) buffer.Desc {
	if n == 0 {
		return buffer.Desc{}
	}
	return s.times(n)
}

func mpiNeighborAllgather(send, recv share, c *communicator) *collective {
	sources, dests := c.degrees()
	return c.describe(comm.NeighborAllgather, send.among(min(dests, 1)), recv.among(sources))
}

func mpiNeighborAlltoall(send, recv share, c *communicator) *collective {
	sources, dests := c.degrees()
	return c.describe(comm.NeighborAlltoall, send.among(dests), recv.among(sources))
}

func mpiNeighborAllgatherv(send share, recv shares, c *communicator) *collective {
	sources, dests := c.degrees()
	lists := c.emptyLists()
	lists.out = lists.blocks(recv, sources)
	return c.describe(comm.NeighborAllgatherv, send.among(min(dests, 1)), buffer.Desc{})
}

func mpiNeighborAlltoallv(send, recv shares, c *communicator) *collective {
	sources, dests := c.degrees()
	lists := c.emptyLists()
	lists.in, lists.out = lists.blocks(send, dests), lists.blocks(recv, sources)
	return c.describe(comm.NeighborAlltoallv, buffer.Desc{}, buffer.Desc{})
}

func mpiNeighborAlltoallw(send, recv typedShares, c *communicator) *collective {
	sources, dests := c.degrees()
	lists := c.emptyLists()
	lists.in, lists.out = lists.typedBlocks(send, dests), lists.typedBlocks(recv, sources)
	return c.describe(comm.NeighborAlltoallv, buffer.Desc{}, buffer.Desc{})
}
