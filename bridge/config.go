package bridge

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gompirun/gompi/bridge/internal/node"
	"github.com/gompirun/gompi/internal/mesh"
)

// Config describes one site's node. All sites must give the same Key, Job and Sites.
type Config struct {
	Key Key
	// Job tells apart groups of sites that share a key and a relay. It may be empty.
	Job   string
	Sites []Site
	// Self is the name of this site.
	Self string

	// Relay is the host:port of a [Relay]. Without one, at least one site of each pair needs a Listen address.
	Relay      string
	RelayToken string
	// OutageLimit is the silence after which a site is lost, and its connections fail. Zero means 2 minutes.
	OutageLimit time.Duration
	// Logf, if set, is told for whom Join waits, and of outages and their end.
	Logf func(format string, args ...any)
}

// Site is what all sites know of one.
type Site struct {
	Name string
	// Listen, if set, is a host:port at which the others can reach the site, by TCP and UDP.
	// The site binds that port on all its addresses, unless the host is a loopback address.
	Listen string
	// Optional lets a site come late, leave and come again. Join does not wait for it.
	// Any other site that leaves or is lost cannot come back. The first site cannot be optional.
	Optional bool
}

func (c *Config) index(name string) int {
	return slices.IndexFunc(c.Sites, func(s Site) bool { return s.Name == name })
}

func (c *Config) forNode() (node.Config, error) {
	n := node.Config{
		Config: mesh.Config{
			Key: c.Key.Reveal(), Job: c.Job, Self: c.index(c.Self),
			Relay: c.Relay, RelayToken: c.RelayToken, OutageLimit: c.OutageLimit, Logf: c.Logf,
		},
		Words: node.Words{Site: "site", Program: "program", Settings: "bridge.Config", Key: "Key", OutageRemedy: "can be reached, or raise OutageLimit"},
	}
	if c.Key == (Key{}) {
		return n, errors.New("there is no Key: make one with NewKey, and give it to every site")
	}
	if n.Self < 0 {
		return n, fmt.Errorf("this site, %q, is not among the Sites", c.Self)
	}
	var shared []byte
	for i, s := range c.Sites {
		if c.index(s.Name) != i {
			return n, fmt.Errorf("two sites are named %q", s.Name)
		}
		if i != n.Self && c.Relay == "" && s.Listen == "" && c.Sites[n.Self].Listen == "" && (!s.Optional || !c.Sites[n.Self].Optional) {
			return n, fmt.Errorf("sites %s and %s have no way to meet: give a Relay, or one of them a Listen address", c.Self, s.Name)
		}
		n.Sites = append(n.Sites, mesh.Site{Name: s.Name, Optional: s.Optional, Listen: s.Listen})
		shared = fmt.Appendf(shared, "%q %t\n", s.Name, s.Optional)
	}
	n.Digest = sha256.Sum256(shared)
	return n, nil
}
