// Package supervisor starts a job's facets, watches them, and ends them.
//
// A site is the facets that one gompirun starts. A host is a machine. For each facet, the
// site starts an agent on each host (connect.go, prepare.go). Agents only act and report.
// Every decision is taken here, on the site's one goroutine (site.go), by a state machine for
// each facet (phase.go): about its own ranks and which of them are dead (ranks.go), about the
// other facets (others.go), and about its end (ending.go). Facets tell each other in notices,
// which go through their gateways unless both are of this site.
package supervisor
