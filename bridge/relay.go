package bridge

import (
	"context"
	"net/netip"

	"github.com/gompirun/gompi/bridge/internal/relay"
)

// RelayConfig describes a relay.
type RelayConfig struct {
	// Address is the host:port to bind, for both TCP and UDP. Port 0 picks a free one.
	Address string
	// Token, if set, must be known to every site that the relay serves.
	Token string
	// Logf, if set, is told who joins and leaves.
	Logf func(format string, args ...any)
}

// Relay is a server at which sites meet, and which forwards between those that
// have no direct path. One serves any number of jobs, and learns none of their keys or data.
type Relay struct{ server *relay.Server }

// ListenRelay binds a relay's port. Call [Relay.Serve] next.
func ListenRelay(c RelayConfig) (*Relay, error) {
	if c.Logf == nil {
		c.Logf = func(string, ...any) {}
	}
	server, err := relay.Listen(c.Address, c.Token, c.Logf)
	if err != nil {
		return nil, err
	}
	return &Relay{server}, nil
}

// Addr returns the address that the relay is bound to.
func (r *Relay) Addr() netip.AddrPort { return r.server.Addr() }

// Serve runs the relay until ctx ends, and returns when its port and all its connections are closed.
func (r *Relay) Serve(ctx context.Context) { r.server.Serve(ctx) }

// Forwarded returns how many bytes the relay has passed between sites.
func (r *Relay) Forwarded() int64 { return r.server.Forwarded() }
