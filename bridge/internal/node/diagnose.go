package node

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/bridge/internal/nat"
	"github.com/gompirun/gompi/internal/mesh"
)

func (k *Checker) trouble(site int, problem, remedy string) mesh.Trouble {
	t := mesh.Trouble{Site: site, Fatal: !k.others[site].optional, Problem: problem, Attempts: k.dialers[site].book.allAttempts(), Remedy: remedy}
	if err := k.rendezvous.view().relayErr; err != nil {
		t.Attempts = append(t.Attempts, mesh.Attempt{Route: "relay session", Address: k.config.Relay, Failure: explain(err)})
	}
	return t
}

func (k *Checker) whyNotReached(site int) mesh.Trouble {
	c, standing := &k.config, k.roster.standing(site)
	const runIt = "run `gompirun check` at that site too, with its -facet, at the same time"
	openPort := func(address string) string {
		return "let TCP and UDP through to " + address + " in every firewall on the way"
	}
	problem, remedy := "not reached: "+k.whereabouts(site), ""
	switch listen, atRelay := cmp.Or(c.Sites[site].Listen, c.Sites[c.Self].Listen), k.dialers[site].card() != nil; {
	case k.roster.failure() != nil:
		problem = k.roster.failure().Error()
	case standing.peer != nil || standing.lost:
		problem, remedy = "it came when this site had stopped waiting", "run the check again, with a longer -wait"
	case k.rendezvous.view().relayErr != nil:
		remedy = "start `gompirun relay` there, and " + openPort(c.Relay)
	case atRelay && c.Lanes == "quic":
		remedy = "UDP seems blocked at one site: use `lanes: auto`"
	case atRelay:
		remedy = openPort(c.Relay)
	case c.Relay != "":
		remedy = runIt + ", with the same key"
	case listen != "":
		remedy = runIt + "; " + openPort(listen) + ", or add a `relay`"
	default:
		remedy = "add a `relay` to the job file, or `listen` to one of the two facets"
	}
	return k.trouble(site, problem, remedy)
}

// judgePath returns what is wrong with a path that works.
func (k *Checker) judgePath(site int, pairs []mesh.PairReport, mtu int) (troubles []mesh.Trouble) {
	onlyRelayed := func(p mesh.PairReport) bool {
		return p.From == k.config.Self && p.To == site && !strings.Contains(p.Path, "direct")
	}
	if slices.ContainsFunc(pairs, onlyRelayed) {
		t := k.trouble(site, "reached only through the relay",
			"for a direct path, forward a port to one of the two gateways and name it in that facet's `listen`")
		t.Fatal = false
		troubles = append(troubles, t)
	}
	if mtu > 0 {
		troubles = append(troubles, mesh.Trouble{
			Site:    site,
			Problem: fmt.Sprintf("the path's MTU is about %d, and it drops larger packets without the ICMP message that would say so", mtu),
			Remedy:  "none for gompi, whose packets are smaller; for ssh and other programs, let ICMP through or lower the host's MTU",
		})
	}
	return troubles
}

// probeMTUs returns, by site, the MTU of each path that drops larger packets silently.
// Where the site itself takes no TCP connections, the way to the relay stands in.
func (k *Checker) probeMTUs(ctx context.Context, peers []*peer) []int {
	toRelay := sync.OnceValue(func() int {
		if session := k.rendezvous.view().session; session != nil {
			return nat.BlackHoleMTU(ctx, session.Relay, session.RTT)
		}
		return 0
	})
	mtus := make([]int, len(k.others))
	var probing sync.WaitGroup
	for _, p := range peers {
		probing.Go(func() {
			if addr := k.dialers[p.site].book.knownAddress(link.DirectTCP); addr.IsValid() {
				mtus[p.site] = nat.BlackHoleMTU(ctx, addr, p.link.Stats().RTT)
			} else {
				mtus[p.site] = toRelay()
			}
		})
	}
	probing.Wait()
	return mtus
}
