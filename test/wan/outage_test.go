package wan

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gompirun/gompi/test/lab"
	"github.com/gompirun/gompi/test/testkit"
)

// slowly keeps streams cheap enough for many labs to share a few cores.
var slowly = []string{"-rate", "24"}

// awaitProgress waits until both directions have moved more than a slow link can have had on its way.
func awaitProgress(t *testing.T, running []*lab.Process) {
	t.Helper()
	const store = 8 // MiB
	began := time.Now()
	var targets []float64
	for _, p := range running {
		targets = append(targets, figure(t, p.Output(), "got")+store)
	}
	for i, p := range running {
		// Counting the looks leaves out time for which the machine was paused.
		for looks := 0; figure(t, p.Output(), "got") < targets[i]; looks++ {
			if time.Sleep(100 * time.Millisecond); looks > 1800 {
				t.Fatal("the stream has not resumed")
			}
		}
	}
	t.Logf("%d MiB more had crossed after %v", store, time.Since(began).Round(100*time.Millisecond))
}

func (j *job) expectSmallGateways() {
	j.t.Helper()
	for _, site := range j.sites {
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", j.gatewayPid(site)))
		if err != nil {
			j.t.Fatal(err)
		}
		peak := figure(j.t, string(status), "VmHWM:") / 1024
		if j.t.Logf("gateway %s peaked at %.0f MiB", site, peak); peak > 256 {
			j.t.Error("that is past 256 MiB")
		}
	}
}

func TestAStreamSurvives(t *testing.T) {
	t.Parallel()
	outages := []struct {
		name  string
		cause func(*job)
	}{
		{"rebind a", func(j *job) { j.Do("rebind", "a") }},
		{"rebind b", func(j *job) { j.Do("rebind", "b") }},
		{"flush", func(j *job) { j.Do("flush", "a"); j.Do("flush", "b") }},
		{"relay restart", func(j *job) {
			j.relay.Signal(syscall.SIGKILL)
			j.relay.Wait()
			j.relay = j.StartRelay(program("gompirun"))
		}},
		{"30 s cut", func(j *job) { j.Do("cut", "a"); time.Sleep(30 * time.Second); j.Do("heal", "a") }},
	}
	setups := []string{"cone cone auto", "symmetric symmetric auto", "leaky cone quic", "noudp leaky auto"}
	if !testkit.Full() {
		outages, setups = outages[:1], setups[:1]
	}
	for _, setup := range setups {
		t.Run(setup, func(t *testing.T) {
			t.Parallel()
			words := strings.Fields(setup)
			j := newJob(t, words[:2], slowly...)
			j.top += "lanes: " + words[2] + "\n"
			running := j.stream()
			for _, outage := range outages {
				t.Log(outage.name)
				outage.cause(j)
				awaitProgress(t, running)
			}
			j.expectSmallGateways()
			output := j.finish(running)
			if testkit.Full() {
				contains(t, output, "lost contact with facet b", "resumed")
			}
			if words[0] == lab.Cone {
				contains(t, output, "(direct")
			}
		})
	}
}

func TestIdlingPastTheNATsTimeOut(t *testing.T) {
	fullOnly(t)
	t.Parallel()
	for _, kind := range []string{lab.Cone, lab.Symmetric} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			j := newJob(t, []string{kind, kind}, slowly...)
			j.Do("forget", "a", "30")
			j.Do("forget", "b", "30")
			output := succeed(j.start(program("probe"), "stream", "-both", "-pause", "40s", "-time", "42s"))
			if strings.Count(output, "goodput") != 2 || strings.Contains(output, "lost contact") {
				t.Errorf("the link did not stay up:\n%s", output)
			}
		})
	}
}

func expectFailure(t *testing.T, p *lab.Process, wanted ...string) {
	t.Helper()
	if p.Wait() == 0 {
		t.Error("a site exited with 0")
	}
	contains(t, p.Output(), wanted...)
}

func TestACutPastTheLimitFailsEverySite(t *testing.T) {
	t.Parallel()
	j := newJob(t, []string{lab.Cone, lab.Open}, slowly...)
	j.top += "outage_limit: 6s\n"
	running := j.stream()
	j.Do("cut", "a")
	expectFailure(t, running[0], "facet b", "unreachable for 6s")
	expectFailure(t, running[1], "facet a", "unreachable for 6s")
}

func TestAKilledGatewayIsNoticedBeforeTheLimit(t *testing.T) {
	fullOnly(t)
	t.Parallel()
	for _, kind := range []string{lab.Open, lab.Symmetric} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			j := newJob(t, []string{kind, kind}, slowly...)
			// Idle, since a process that dies with unread data sends RST, which proves nothing.
			running := j.stream("-pause", "10m")
			if err := syscall.Kill(j.gatewayPid("b"), syscall.SIGKILL); err != nil {
				t.Fatal(err)
			}
			expectFailure(t, running[0], "facet b", "killed or crashed")
			expectFailure(t, running[1])
		})
	}
}
