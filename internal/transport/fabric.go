package transport

import (
	"net/netip"

	"github.com/gompirun/gompi/internal/transport/poller"
	"github.com/gompirun/gompi/internal/wire"
)

// Fabric is a Transport over a cluster's fast network.
type Fabric interface {
	Transport
	Source
	// Address is what FabricConfig.LookUp must give the other ranks.
	Address() FabricAddress
	// Close follows that of the engine.
	Close()
}

// FabricAddress says where a rank is on a fabric.
type FabricAddress struct {
	Provider string
	Name     []byte
}

// FabricConfig describes one rank's place on a fabric.
type FabricConfig struct {
	Self   wire.Addr
	Secret []byte
	Host   Host
	Poller *poller.Poller
	// LookUp is called when a pair first talks, and may block.
	LookUp func(rank wire.Addr) (FabricAddress, error)
	// Net, if valid, holds the address of the interface to use.
	Net netip.Prefix
	// Local says that all the ranks are on one machine.
	Local bool
}

// OpenFabric is set by package ofi. That needs cgo, so in most programs it is nil.
var OpenFabric func(FabricConfig) (Fabric, error)

// RDMA is a Writer on a network that copies from one rank's memory to another's. Unlike a
// Lender's, its loans cannot be recalled: on most hardware, a read that is denied breaks the path.
type RDMA interface {
	// Register lets the peer read data until release is called. It returns nil if it cannot.
	Register(data []byte) (loan Loan, release func())
	// StartRead fills dst from offset of the peer's loan. A later Source.Poll calls done,
	// even if the stream is closed meanwhile. Until then the network may write to dst.
	StartRead(loan Loan, offset int, dst []byte, done func(Outcome))
}
