package supervisor

import (
	"slices"
	"time"

	"github.com/gompirun/gompi/internal/mesh"
)

// Gateways remark on each of their links, so one cut among many facets would fill the screen.
const (
	mostRemarks  = 12
	remarkPeriod = 30 * time.Second
)

// remarks are those of the present period.
type remarks struct {
	count int
	// Of those that were left out.
	facets []string
	last   string
}

// remark prints what an agent has to say, unless too much has been said lately.
func (f *facet) remark(text string) {
	s, r := f.site, &f.site.remarks
	if len(s.facets) > 1 {
		text = prefix(f.spec) + text
	}
	if r.count++; r.count == 1 {
		s.after(remarkPeriod, s.sumUpRemarks)
	}
	if r.count <= mostRemarks {
		s.console.say("%s", text)
	} else if r.last = text; !slices.Contains(r.facets, f.spec.Name) {
		r.facets = append(r.facets, f.spec.Name)
	}
}

func (s *site) sumUpRemarks() {
	if r := s.remarks; r.count > mostRemarks {
		s.console.say("%d more such lines from %s, ending with: %s", r.count-mostRemarks, mesh.Names("facet", r.facets), r.last)
	}
	s.remarks = remarks{}
}
