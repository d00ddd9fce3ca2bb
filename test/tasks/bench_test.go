package tasks

import (
	"fmt"
	"strings"
	"testing"
)

// Tasks that compute get a core each on a two-core machine, and those that sleep run four at once.
func BenchmarkTwoFacets(b *testing.B) {
	s := newSites(b, false)
	for _, run := range []string{"-n 1 TASKS -tasks 1000", "TASKS -tasks 2000 -sleep", "TASKS -tasks 1400 -sleep -slow b"} {
		command := strings.Fields(strings.Replace(run, "TASKS", program(b, "tasks")+" -mode busy", 1))
		first, second := s.start("a", command...), s.start("b", command...)
		second.Succeed()
		for line := range strings.Lines(first.Succeed()) {
			if strings.Contains(line, "busy") {
				fmt.Printf("%s: %s", strings.Replace(run, "TASKS ", "", 1), line)
			}
		}
	}
}
