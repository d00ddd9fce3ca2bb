package supervisor

import (
	"context"

	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/login"
)

// tunnelTo lets the link between two of this site's facets ride the ssh
// connections to their gateways, which may be the only way between them.
func (f *facet) tunnelTo(other *facet) {
	job, a, b := f.site.Job, f.gatewayAgent, other.gatewayAgent
	wanted := f != other && (job.Files.Portable || needsIntroduction(job, f.index, other.index))
	if !wanted || job.Lanes == "quic" || a.route != login.SSH && b.route != login.SSH {
		return
	}
	go func() {
		near, errNear := a.streams.Open(context.Background(), agent.CarryLane{Facet: other.index})
		far, errFar := b.streams.Open(context.Background(), agent.CarryLane{Facet: f.index})
		if errNear == nil && errFar == nil { // a lost agent ends its facet anyway
			agent.Splice(near, far)
		}
	}()
}
