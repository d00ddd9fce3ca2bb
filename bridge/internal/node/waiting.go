package node

import (
	"fmt"
	"net"
	"time"

	"github.com/gompirun/gompi/internal/mesh"
)

// reportWaiting says for whom the node waits: soon, when that changes, and now and then.
func (n *Node) reportWaiting() {
	const remindEvery = time.Minute
	patience := time.Second
	if n.config.Loopback {
		patience = 10 * time.Second
	}
	var last string
	var lastAt time.Time
	for n.sleep(patience, n.roster.met) {
		if !n.roster.isMeeting() {
			if last != "" && n.roster.failure() == nil {
				n.config.Logf("all %ss have met", n.config.Words.Site)
			}
			return
		}
		if awaited := n.awaited(); awaited != "" && (awaited != last || time.Since(lastAt) > remindEvery) {
			n.config.Logf("waiting for %s", awaited)
			last, lastAt = awaited, time.Now()
		}
		patience = 2 * time.Second
	}
}

// awaited names the sites that the meeting lacks, with the reasons. Its length does not grow with their number.
func (n *Node) awaited() string {
	const mostReasons = 3
	var reasons []string
	names := map[string][]string{}
	unexplained := 0
	for _, site := range n.roster.missing() {
		reason := n.whereabouts(site)
		if names[reason] == nil && len(reasons) == mostReasons {
			unexplained++
			continue
		}
		if names[reason] == nil {
			reasons = append(reasons, reason)
		}
		names[reason] = append(names[reason], n.config.Sites[site].Name)
	}
	text := ""
	for i, reason := range reasons {
		if i > 0 {
			text += " and "
		}
		text += fmt.Sprintf("%s (%s)", mesh.Names(n.config.Words.Site, names[reason]), reason)
	}
	if unexplained > 0 {
		text += fmt.Sprintf(" and %d more", unexplained)
	}
	return text
}

// whereabouts says why a site has not been met.
func (n *Node) whereabouts(site int) string {
	c, book := &n.config, &n.dialers[site].book
	standing, relayErr := n.roster.standing(site), n.rendezvous.view().relayErr
	own := c.Sites[c.Self].Listen
	switch {
	case standing.peer != nil:
		return "connected, but not ready"
	case standing.refusal != "":
		return standing.refusal
	case n.dialers[site].card() != nil:
		return "it is at the relay; looking for a path"
	case c.Relay != "" && relayErr != nil:
		return fmt.Sprintf("cannot reach the relay %s: %s", c.Relay, explain(relayErr))
	case c.Relay != "":
		return "it has not come to the relay " + c.Relay
	case c.Sites[site].Listen != "":
		return listenTrouble(c.Sites[site].Listen, book.lookupFailure())
	case own != "":
		return "it has not dialled " + own + loopbackAdvice(own)
	case book.wasIntroduced() && c.Loopback:
		return "no answer yet; this host may be overloaded"
	case book.wasIntroduced():
		return "no answer at its host's addresses; if a NAT or firewall is in the way, add `relay` or `listen` to the " + c.Words.Settings
	}
	return "its address is not known yet"
}

func listenTrouble(listen string, lookupErr error) string {
	host, _, _ := splitListen(listen) // Config.complete has checked it
	if host == "" || net.ParseIP(host).IsUnspecified() {
		return fmt.Sprintf("its listen is %s, which names no host: make it the address that other sites dial", listen)
	}
	if lookupErr != nil {
		return explain(lookupErr)
	}
	return "no answer at " + listen + loopbackAdvice(listen)
}

func loopbackAdvice(listen string) string {
	if host, _, _ := splitListen(listen); host == "localhost" || net.ParseIP(host).IsLoopback() {
		return ", a loopback address, which no other host can reach: make `listen` the address that other sites dial"
	}
	return ""
}
