package bridge

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"

	"github.com/gompirun/gompi/bridge/internal/jobkey"
	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/internal/lan"
)

// Key is a job key. It prints as a placeholder; Reveal returns its text.
type Key = jobkey.Key

// NewKey returns a random job key.
func NewKey() Key { return jobkey.New() }

// ParseKey reads a key's text, with any white space around it.
func ParseKey(text string) (Key, error) { return jobkey.Parse(text) }

// MaxNotice is the most that Notify sends at once.
const MaxNotice = 4 << 20

const defaultOutageLimit = 2 * time.Minute

// Facet is what a job file says of a facet.
type Facet struct {
	Name     string
	Optional bool
	// Listen is a host:port at which the others can dial this facet, or "".
	Listen string
}

// Config describes a gateway.
type Config struct {
	Key     Key
	JobName string
	// JobDigest covers the job file's shared parts. Sites that differ are refused.
	JobDigest [32]byte
	Facets    []Facet
	Self      int
	// Hosts names this facet's host of each rank.
	Hosts      []string
	Relay      string
	RelayToken string
	STUN       []string
	// Lanes is "auto", "quic" or "tcp"; "" is "auto".
	Lanes string
	// MaxRate caps what this gateway sends on each link, in bits per second; 0 is no cap.
	MaxRate int64
	// OutageLimit is the silence after which a facet is lost; 0 is 2 minutes.
	OutageLimit time.Duration
	// Loopback says that every facet is on this host.
	Loopback bool
	// LAN is where ranks reach the gateway. Its port range also holds for a gateway without Listen.
	LAN lan.Config
	// Logf takes lines for the user: for whom the gateway waits, outages and their end.
	Logf func(format string, args ...any)

	// accept, if set, takes the streams that would go to ranks.
	accept func(facet int, stream *link.Reader)
	// forbid takes routes away, as a NAT or firewall would, for tests without root.
	forbid func(link.Route) bool
}

func (c *Config) complete() error {
	c.Lanes = cmp.Or(c.Lanes, "auto")
	c.OutageLimit = cmp.Or(c.OutageLimit, defaultOutageLimit)
	if c.Logf == nil {
		c.Logf = func(string, ...any) {}
	}
	switch {
	case c.Key.IsZero():
		return errors.New("there is no job key: make one with `gompirun keygen`, and pass it as GOMPI_KEY or key_file")
	case c.Self < 0 || c.Self >= len(c.Facets):
		return fmt.Errorf("there is no facet %d among %d", c.Self, len(c.Facets))
	case c.Facets[0].Optional:
		return errors.New("the first facet cannot be optional")
	case c.Lanes != "auto" && c.Lanes != "quic" && c.Lanes != "tcp":
		return fmt.Errorf("lanes is %q, but must be auto, quic or tcp", c.Lanes)
	}
	for _, f := range c.Facets {
		if _, _, err := splitListen(f.Listen); err != nil {
			return fmt.Errorf("facet %s: %w", f.Name, err)
		}
	}
	return nil
}

func splitListen(listen string) (host string, port uint16, err error) {
	if listen == "" {
		return "", 0, nil
	}
	host, portText, _ := net.SplitHostPort(listen) // a failure leaves no port
	number, err := strconv.ParseUint(portText, 10, 16)
	if err != nil || number == 0 {
		return "", 0, fmt.Errorf("listen is %q, but must be a host and port such as 203.0.113.5:7401", listen)
	}
	return host, uint16(number), nil
}

// window shares the gateway's memory among its links.
func (c *Config) window() int {
	const total, most, least = 56 << 20, 48 << 20, 1 << 20
	return min(max(total/max(len(c.Facets)-1, 1), least), most)
}

// permits reports whether a setting of Lanes allows route.
func permits(lanes string, route link.Route) bool {
	return lanes != "tcp" && route.QUIC() || lanes != "quic" && !route.QUIC()
}
