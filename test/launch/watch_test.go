package launch

import (
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

func TestStatusShowsBothSites(t *testing.T) {
	sockets, err := os.MkdirTemp("", "") // a test's own directory is too long for a socket
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(sockets)
	u := newUser(t).with("GOMPI_SOCKETS=" + sockets)
	u.gompirun("status").exits(1, "no job running")
	inviter, line := u.invite(rank, "busy")
	u.gompirun("status").exits(0, "facet guest: this site has not met it yet")
	guest := u.join(line, rank, "busy")
	inviter.ready(0)
	guest.ready(1)
	u.gompirun("status").exits(1, `(?s)choose one.*job \d+ .*job \d+ `)
	id := strconv.Itoa(guest.command.Process.Pid)
	watch := u.gompirun("status", "-watch", id)
	watch.await(`inviter to guest +direct`)
	watch.await(`inviter:0 +\S+ +computing +fitting model 7, for `)
	watch.await(`guest:0 +\S+ +waiting +Recv.* 42`)
	u.gompirun("status", id, "-json").exits(0, `"tasks":\[{"name":"fitting"`)
	inviter.signal(syscall.SIGTERM)
	watch.exits(0, "the job has ended")
}

// runReport is the part of a report that tests read.
type runReport struct {
	Stragglers []int
	Calls      []struct {
		Name  string
		Count int
	}
	Ranks []struct {
		Host string
		Sent []struct{ To, Bytes int }
	}
	Links []struct {
		Sent     int `json:"bytes_sent"`
		Received int `json:"bytes_received"`
		Slow     bool
	}
}

func (u user) report(name string) (r runReport) {
	u.t.Helper()
	if err := json.Unmarshal([]byte(u.read(name)), &r); err != nil {
		u.t.Fatal(err)
	}
	return r
}

func TestTheReportFindsAStragglerAtAnotherSite(t *testing.T) {
	u := newUser(t)
	inviter, line := u.invite("-n", "2", "-report", "run.json", rank, "straggle")
	u.join(line, "-report", "run.html", rank, "straggle").exits(0)
	inviter.exits(0, `on 3 ranks: .*computing.*\n.*straggler.*: rank 2 on .*\n.*costliest call: Allreduce.*\n$`)
	if r := u.report("run.json"); r.Stragglers[0] != 2 || r.Calls[0].Count != 60 {
		t.Errorf("%+v", r)
	}
	if page := u.read("run.html"); strings.Contains(page, "<img") || !strings.Contains(page, "&lt;img") {
		t.Errorf("a task's name is not text in\n%s", page)
	}
}

func TestAFailedJobHasAReport(t *testing.T) {
	u := newUser(t)
	u.gompirun("-n", "3", "-report", "run.html", rank, "leave").exits(1, "1 rank gave no figures")
	if page := u.read("run.html"); !strings.Contains(page, "without calling Finalize") {
		t.Errorf("the cause is not in\n%s", page)
	}
}

func TestTrafficMappingSparesTheLinks(t *testing.T) {
	// The best layout gives each facet a block, and cuts this many edges.
	shape, perFacet, cutEdges := "4x2x2", "4", 3*4
	if testkit.Full() {
		shape, perFacet, cutEdges = "4x4x4", "16", 2*16
	}
	u, best := newUser(t).with("SHAPE="+shape), cutEdges*2*1000
	crossing := func(name string, flags ...string) (bytes int) {
		u.gompirun(append(flags, "-facets", "4", "-n", perFacet, "-one-world", "-report", name, rank, "stencil")...).exits(0)
		for _, link := range u.report(name).Links {
			bytes += link.Sent + link.Received
		}
		return bytes
	}
	shuffled, mapped := crossing("first.json"), crossing("second.json", "--map-by", "traffic:first.json")
	// A report of a run that was itself placed serves as well.
	again := crossing("third.json", "--map-by", "traffic:second.json")
	if t.Logf("%d bytes cross shuffled, %d and %d mapped, and %d at best", shuffled, mapped, again, best); shuffled < 3*best/2 || max(mapped, again) > best*115/100 {
		t.Fail()
	}
	u.gompirun("--map-by", "traffic:first.json", "-facets", "2", "-one-world", rank, "sum").exits(1, `the report is of \d+ ranks, and this job has 2`)
	u.gompirun("--map-by", "traffic:first.json", "-facets", "2", rank, "sum").exits(1, "add -one-world")
}

func TestTrafficMappingKeepsTalkersOnOneHost(t *testing.T) {
	u := pretendHosts(t).with("SHAPE=8x1x1")
	u.gompirun("-n", "8", "-report", "first.json", rank, "stencil").exits(0)
	u.gompirun("--map-by", "traffic:first.json", "-H", "one:4,two:4", "-x", "SHAPE", "-report", "second.json", rank, "stencil").exits(0)
	ranks, crossing := u.report("second.json").Ranks, 0
	for _, from := range ranks {
		for _, sent := range from.Sent {
			if ranks[sent.To].Host != from.Host {
				crossing += sent.Bytes
			}
		}
	}
	if crossing != 2000 {
		t.Errorf("%d bytes cross between the hosts of %+v, want one edge's", crossing, ranks)
	}
}
