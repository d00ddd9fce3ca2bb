package bridge

import "github.com/gompirun/gompi/bridge/internal/relay"

// Relay is the server at which sites meet.
type Relay = relay.Server

// ListenRelay binds a relay's port. With a token, it serves only sites that know it.
func ListenRelay(address, token string, logf func(string, ...any)) (*Relay, error) {
	return relay.Listen(address, token, logf)
}
