// Package gateway carries a facet's messages and notices to the other facets.
package gateway

import "github.com/gompirun/gompi/bridge"

// What the launcher knows of a gateway.
type (
	Config    = bridge.Config
	Facet     = bridge.Facet
	Event     = bridge.Event
	LinkStats = bridge.LinkStats
)

// MaxNotice is the most that Notify sends at once.
const MaxNotice = bridge.MaxNotice
