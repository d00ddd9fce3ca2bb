// Package bridge declares what the launcher needs of a gateway. It refuses to start one.
package bridge

import (
	"context"
	"errors"
	"net/netip"
	"time"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/lan"
)

type Key struct{}

func NewKey() Key                  { return Key{} }
func ParseKey(string) (Key, error) { return Key{}, nil }
func (Key) Reveal() string         { return "none" }

type Facet struct {
	Name, Listen string
	Optional     bool
}
type Config struct {
	Key                               Key
	JobName, Relay, RelayToken, Lanes string
	JobDigest                         [32]byte
	Facets                            []Facet
	Self                              int
	Hosts, STUN                       []string
	MaxRate                           int64
	OutageLimit                       time.Duration
	Loopback                          bool
	LAN                               lan.Config
	Logf                              func(string, ...any)
}
type Event struct {
	Facet  int
	Notice []byte
	Joined *control.Facet
	Lost   *control.FacetLost
}
type LinkStats struct {
	Facet          int
	Sent, Received int64
	Path           string
	RTT            time.Duration
}
type Gateway struct{ gateway }
type gateway interface {
	Addresses() []netip.AddrPort
	Introduce(int, []netip.AddrPort)
	Meet(context.Context) ([]control.Facet, error)
	RankAccess() ([]netip.AddrPort, []byte)
	RankGone(int)
	Notify(int, []byte)
	Events() <-chan Event
	Stats() []LinkStats
	Close(context.Context) error
}

func Start(Config) (*Gateway, error) {
	return nil, errors.New("this build has no gateway, so it runs one facet only")
}
