package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"sync"
	"time"

	"github.com/gompirun/gompi/bridge/internal/jobkey"
	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/internal/mesh"
)

// Words are what a node's messages call things, which depends on who reads them.
type Words struct {
	Site, Program, Settings, Key string
	OutageRemedy                 string
}

// GompirunWords are for the users of gompirun.
var GompirunWords = Words{
	Site: "facet", Program: "gompirun", Settings: "job file", Key: "GOMPI_KEY or key_file",
	OutageRemedy: "try `gompirun check`, or raise outage_limit",
}

// Config describes a node.
type Config struct {
	mesh.Config
	Words Words

	// forbid takes routes away, as a NAT or firewall would, for tests without root.
	forbid func(link.Route) bool
}

func (c *Config) complete() error {
	c.Lanes = cmp.Or(c.Lanes, "auto")
	c.OutageLimit = cmp.Or(c.OutageLimit, mesh.DefaultOutageLimit)
	if c.Logf == nil {
		c.Logf = func(string, ...any) {}
	}
	if c.Accept == nil {
		c.Accept = func(_ mesh.Member, _ []byte, stream mesh.Reader) { stream.Close() }
	}
	switch {
	case c.Self < 0 || c.Self >= len(c.Sites):
		return fmt.Errorf("there is no %s %d among %d", c.Words.Site, c.Self, len(c.Sites))
	case c.Sites[0].Optional:
		return fmt.Errorf("the first %s cannot be optional", c.Words.Site)
	case c.Lanes != "auto" && c.Lanes != "quic" && c.Lanes != "tcp":
		return fmt.Errorf("lanes is %q, but must be auto, quic or tcp", c.Lanes)
	case c.OutageLimit < 0 || c.MaxRate < 0:
		return errors.New("the outage limit and the greatest rate cannot be negative")
	}
	for i, s := range c.Sites {
		if _, _, err := splitListen(s.Listen); err != nil {
			return fmt.Errorf("%s: %w", c.title(i), err)
		}
	}
	return nil
}

// title names a site in a message.
func (c *Config) title(site int) string { return c.Words.Site + " " + c.Sites[site].Name }

func (c *Config) isOther(site int) bool { return site >= 0 && site < len(c.Sites) && site != c.Self }

func (c *Config) others(yield func(site int) bool) {
	for site := range c.Sites {
		if site != c.Self && !yield(site) {
			return
		}
	}
}

func (c *Config) wrongKey() error {
	return fmt.Errorf("%w: give every site the same %s", jobkey.ErrMismatch, c.Words.Key)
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

// window shares the node's memory among its links.
func (c *Config) window() int {
	const total, most, least = 56 << 20, 48 << 20, 1 << 20
	return min(max(total/max(len(c.Sites)-1, 1), least), most)
}

// allows reports whether this node and one with the setting theirs may share a lane of route.
func (c *Config) allows(route link.Route, theirs string) bool {
	permits := func(lanes string) bool { return lanes != "tcp" && route.QUIC() || lanes != "quic" && !route.QUIC() }
	return route == link.Tunnel || permits(c.Lanes) && permits(theirs) && (c.forbid == nil || !c.forbid(route))
}

// common is what all parts of a node share: its settings, its life and its log.
type common struct {
	config  Config
	ctx     context.Context // ends when the links are closed
	running sync.WaitGroup

	saidMu sync.Mutex
	said   map[string]bool
}

// sayOnce logs a line unless it has been logged before. It does not wait for the log.
func (c *common) sayOnce(format string, args ...any) {
	const most = 32 // strangers can cause some of these lines
	c.saidMu.Lock()
	defer c.saidMu.Unlock()
	if line := fmt.Sprintf(format, args...); !c.said[line] && len(c.said) < most && c.ctx.Err() == nil {
		c.said[line] = true
		c.running.Go(func() { c.config.Logf("%s", line) })
	}
}

// sleep reports whether the node is still open after d, or after an earlier ring of bell, which may be nil.
func (c *common) sleep(d time.Duration, bell <-chan struct{}) bool {
	select {
	case <-time.After(d):
	case <-bell:
	case <-c.ctx.Done():
	}
	return c.ctx.Err() == nil
}

func ring(bell chan<- struct{}) {
	select {
	case bell <- struct{}{}:
	default:
	}
}
