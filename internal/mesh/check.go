package mesh

import (
	"context"
	"fmt"
	"net/netip"
	"strings"
	"time"
)

// StartChecker starts a node that meets only other Checkers, and so disturbs no running job.
var StartChecker func(Config) (Checker, error)

// Checker tests the way from one site to the others, which run Checkers too.
type Checker interface {
	Addresses() []netip.AddrPort
	Introduce(site int, addrs []netip.AddrPort)
	// Run waits for the other sites for at most wait, and then sends to each for span.
	Run(ctx context.Context, wait, span time.Duration) Report
	Close(ctx context.Context) error
}

// Report is what a Checker found.
type Report struct {
	Sites   []SiteReport
	Pairs   []PairReport // all that any of the sites measured
	Trouble []Trouble    // this site's own
}

// SiteReport describes one site's network.
type SiteReport struct {
	Site int
	// NAT is empty if the site had no STUN server to ask.
	NAT    string
	Public []string
	BBR    bool
}

// PairReport describes one direction of a link.
type PairReport struct {
	From, To int
	Path     string
	RTT      time.Duration
	Goodput  float64 // bits per second
}

// Trouble is a site that could not be reached, or only by a poor path.
type Trouble struct {
	Site int
	// Fatal says that the job could not run.
	Fatal    bool
	Problem  string
	Attempts []Attempt
	Remedy   string
}

// Attempt is the last outcome of dialling an address.
type Attempt struct {
	Route   string
	Address string
	// Failure is empty if it worked.
	Failure string
}

// Names words a list of any length briefly, as in "facet a" or "facets a, b, c and 7 more".
func Names(noun string, names []string) string {
	const most = 4
	switch last := len(names) - 1; {
	case last == 0:
		return noun + " " + names[0]
	case last < most:
		return fmt.Sprintf("%ss %s and %s", noun, strings.Join(names[:last], ", "), names[last])
	}
	return fmt.Sprintf("%ss %s and %d more", noun, strings.Join(names[:most-1], ", "), len(names)-most+1)
}
