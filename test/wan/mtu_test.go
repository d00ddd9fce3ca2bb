package wan

import (
	"strings"
	"testing"

	"github.com/gompirun/gompi/test/lab"
	"github.com/gompirun/gompi/test/testkit"
)

func TestAPathThatDropsLargePacketsSilently(t *testing.T) {
	t.Parallel()
	setups := []string{"start symmetric auto", "midway cone auto"}
	if testkit.Full() {
		setups = append(setups, "start open auto", "start cone tcp", "start symmetric quic", "midway symmetric auto", "midway open quic")
	}
	for _, setup := range setups {
		t.Run(setup, func(t *testing.T) {
			t.Parallel()
			words := strings.Fields(setup)
			j := newJob(t, []string{words[1], words[1]}, slowly...)
			j.top += "lanes: " + words[2] + "\n"
			if words[0] == "start" {
				j.Do("blackhole", "a", "1400")
				j.multiply()
				return
			}
			running := j.stream()
			j.Do("blackhole", "a", "1400")
			awaitProgress(t, running)
			j.finish(running)
		})
	}
}

func TestCheckNamesAnMTUBlackHole(t *testing.T) {
	t.Parallel()
	kinds := []string{lab.Cone}
	if testkit.Full() {
		kinds = append(kinds, lab.Open, lab.Symmetric)
	}
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			j := newJob(t, []string{kind, kind}, slowly...)
			j.Do("blackhole", "a", "1400")
			check := func(site string) *lab.Process {
				return j.gompirun(site, "check", "job.yaml", "-facet", site, "-time", "200ms")
			}
			a, b := check("a"), check("b")
			b.Succeed()
			contains(t, a.Succeed(), "MTU is about 1400", "ICMP")
		})
	}
}
