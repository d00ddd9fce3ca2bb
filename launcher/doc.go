// Package launcher is gompirun: it starts a job's facets, watches them, and ends them.
//
// The facets that one gompirun starts are its site. For each facet it starts an
// agent on each host (host.go, prepare.go). Agents only act and report. Every
// decision is taken here, on the site's one goroutine (site.go), by a state machine
// for each facet: about its own ranks (ranks.go), about the other facets (peers.go),
// and about its end (ending.go). Facets tell each other in notices, which go through
// their gateways unless both are of this site.
package launcher
