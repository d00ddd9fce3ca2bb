package abi

import "github.com/gompirun/gompi/mpi"

// domain is what the ranks of a communicator from MPI_Comm_split_type have in common.
type domain int

const (
	noDomain domain = iota // which the standard allows for the parts of a host
	ownCore
	ownHost
	ownFacet
)

// splitFacet is GOMPI_COMM_TYPE_FACET of gompi.h.
const splitFacet = 1000

// Open MPI's own kinds go from a hardware thread to a cluster, and never give MPI_COMM_NULL.
const (
	openMPIThread  = 1
	openMPIL2Cache = 4
	openMPIHost    = 9
	openMPICluster = 11
)

func domainOf(kind int, hints *info) domain {
	resource, _ := hints.value("mpi_hw_resource_type")
	guided := kind == constant.CommTypeHwGuided || kind == constant.CommTypeResourceGuided
	switch {
	case kind == constant.CommTypeShared || guided && resource == "mpi_shared_memory":
		return ownHost
	case kind == splitFacet:
		return ownFacet
	case family != openMPI || kind < openMPIThread || kind > openMPICluster:
		return noDomain
	case kind <= openMPIL2Cache:
		return ownCore
	case kind <= openMPIHost:
		return ownHost
	}
	return ownFacet
}

func mpiCommSplitType(c *communicator, kind, key int, hints *info) (handle, error) {
	// Any rank may opt out with MPI_UNDEFINED, and only Split lets it.
	shared, color := domainOf(kind, hints), 0
	if shared == noDomain {
		color = mpi.Undefined
	}
	willing, err := c.Split(color, 0)
	if willing == nil {
		return commNull, err
	}
	defer willing.Free() //nolint:errcheck // it fails only for a communicator that is predefined or freed
	switch shared {
	case ownCore:
		return c.derive(willing.Split(willing.Rank(), key))
	case ownHost:
		return c.derive(willing.SplitByHost(key))
	}
	return c.derive(willing.SplitByFacet(key))
}
