package launch

import (
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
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
