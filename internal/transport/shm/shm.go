package shm

import (
	"github.com/gompirun/gompi/internal/transport"
	"github.com/gompirun/gompi/internal/transport/poller"
	"github.com/gompirun/gompi/internal/wire"
)

// Transport is one rank's rings.
type Transport struct {
	Self   wire.Addr
	Secret []byte
	Host   transport.Host
	Poller *poller.Poller
	// Names holds the name that each rank of the facet gave Listen.
	Names []string
	// Neighbours counts the ranks on this host.
	Neighbours int
}

// Traits implements transport.Transport.
func (t *Transport) Traits() transport.Traits {
	// Past 32 KiB a single copy, shared by both cores, beats two through the ring.
	return transport.Traits{EagerLimit: min(t.ringSize()/4, 32<<10), Window: transport.LocalWindow(len(t.Names)), Batch: 512}
}

// ringSize is smaller on a crowded host, where each rank may keep many rings in its cache.
func (t *Transport) ringSize() int {
	if t.Neighbours > 32 {
		return 64 << 10
	}
	return 256 << 10
}
