package abi

import (
	"context"

	"github.com/gompirun/gompi/mpi"
)

// The functions of gompi.h.

func gompiPort(name string) (handle, error) {
	port, err := world.Port(name)
	if err != nil {
		return commNull, err
	}
	made := &communicator{Comm: port.Comm, port: port}
	made.name = clip(name, constant.MaxObjectName-1)
	return comms.find(commWorld).adopt(made), nil
}

var errNotPort = errorf(classComm, "the call needs a communicator from GOMPI_Port")

func gompiFacet(c *communicator) (int, error) {
	if c.port == nil {
		return 0, errNotPort
	}
	return c.port.Facet(), nil
}

func gompiFacetCount(c *communicator) (int, error) {
	if c.port == nil {
		return 0, errNotPort
	}
	return c.port.FacetCount(), nil
}

func gompiFacetSize(c *communicator, facet int) (int, error) {
	count, err := gompiFacetCount(c)
	if err != nil {
		return 0, err
	}
	if facet < 0 || facet >= count {
		return 0, errorf(classArg, "%d is not one of the port's %d facets", facet, count)
	}
	return c.port.FacetSize(facet), nil
}

func gompiPortRank(c *communicator, facet, rank int) (int, error) {
	size, err := gompiFacetSize(c, facet)
	if err != nil {
		return mpi.Undefined, err
	}
	if rank < 0 || rank >= size {
		return mpi.Undefined, errorf(classRank, "%d is not one of the %d ranks of facet %d", rank, size, facet)
	}
	return c.port.At(facet, rank), nil
}

func gompiIntercomm(c *communicator, facet int) (handle, error) {
	if c.port == nil {
		return commNull, errNotPort
	}
	return c.derive(c.port.Intercomm(facet))
}

func gompiNextFacet() (handle, error) {
	return comms.find(commWorld).derive(world.NextFacet(context.Background()))
}
