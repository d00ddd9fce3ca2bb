package launch

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gompirun/gompi/internal/wire"
	"github.com/gompirun/gompi/test/lab"
)

func TestASignalReachesEachRankOnce(t *testing.T) {
	t.Parallel()
	needLinux(t)
	u := newUser(t)
	j := u.gompirun("-n", "2", rank, "signals")
	j.await("(?s)listening.*listening")
	for pid, command := range u.processes() {
		if strings.HasSuffix(command, " agent ") {
			_ = syscall.Kill(pid, syscall.SIGUSR1)
		}
	}
	j.await("(?s)got user.*got user")
	for _, pid := range u.descendants(j.command.Process.Pid) { // as systemd or a scheduler would
		_ = syscall.Kill(pid, syscall.SIGTERM)
	}
	if output := j.exits(143).stdout.String(); strings.Count(output, "got user") != 2 || strings.Count(output, "got terminated") != 2 {
		j.fatalf("each of two ranks should get each signal once")
	}
}

// descendants lists a process and all below it, the youngest first.
func (u user) descendants(pid int) (all []int) {
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	for _, thread := range threads {
		children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%s/children", pid, thread.Name()))
		for word := range strings.FieldsSeq(string(children)) {
			child, _ := strconv.Atoi(word)
			all = append(all, u.descendants(child)...)
		}
	}
	return append(all, pid)
}

func TestASuspendedJobResumes(t *testing.T) {
	t.Parallel()
	needLinux(t)
	u := pretendHosts(t)
	j := u.gompirun("-host-timeout", "5", "-facets", "2", "-n", "1", "-outage-limit", "5", "-H", "one,two", "-grace", "10m", rank, "save")
	j.ready(0, 1)
	processes := u.descendants(j.command.Process.Pid)
	for _, sig := range []syscall.Signal{syscall.SIGSTOP, syscall.SIGCONT} {
		for _, pid := range processes {
			_ = syscall.Kill(pid, sig)
		}
		time.Sleep(map[syscall.Signal]time.Duration{syscall.SIGSTOP: 7 * time.Second, syscall.SIGCONT: time.Second}[sig])
	}
	j.signal(syscall.SIGINT)
	j.exits(130, `(?s)(sum=3.*){2}`)
}

func TestARankThatIsCutOffIsEvictedForEverybody(t *testing.T) {
	t.Parallel()
	// Each rank speaks for itself on its control socket, and prints the first failure that it hears of.
	script := `say() { echo "$1" >&11; }
		say "{\"hello\":{\"version\":$0,\"survive\":$1}}"; read -r welcome <&11
		[ $PMI_RANK = 0 ] || say '{"suspect":{"addr":{"Rank":0},"cause":"connection reset"}}'
		read -r news <&11; echo "$news" | grep -o 'was evicted'; say '{"finalized":true}'`
	run := func(survive string) *job {
		return newUser(t).gompirun("-l", "-n", "3", "bash", "-c", script, fmt.Sprint(wire.Version), survive)
	}
	surviving, mortal := run("true"), run("false")
	surviving.prints("[1] was evicted", "[2] was evicted").await("warning: rank 0 .*the job goes on")
	mortal.exits(1, `rank 0 on \S+ was evicted, since it and rank [12] on \S+ cannot reach each other \(connection reset\)`)
}

func TestOnlyTheFirstSiteSavesAfterAPartition(t *testing.T) {
	t.Parallel()
	l := lab.Up(t, lab.Open, lab.Open)
	u := newUser(t).with(l.Env...)
	path := u.write("job.yaml", fmt.Sprintf("outage_limit: 4s\nwdir: %s\nfacets: [{name: a, listen: '%s:7401'}, {name: b}]", u.dir, l.Addr("a1")))
	a := u.at(l, "a1").gompirun("-facets", path, "-facet", "a", rank, "shrink")
	b := u.at(l, "b1").gompirun("-facets", path, "-facet", "b", rank, "shrink")
	a.ready(0)
	b.ready(1)
	l.Do("cut", "b")
	a.exits(0, "lost facet b")
	b.exits(1, "lost facet a")
	u.start("sh", "-c", "ls saved*").prints("saved0")
}

func TestRestarts(t *testing.T) {
	u := newUser(t)
	u.gompirun("-restarts", "2", "-n", "1", "sh", "-c", `[ -e once ] || { : >once; kill -9 $$; }; echo done`).
		prints("done").await(`restarting \(1 of 2\): rank 0 .*signal 9`)
	u.gompirun("-restarts", "2", "-n", "1", "sh", "-c", "echo try; kill -9 $$").exits(137, `^(try\n){3}gompirun`)
	u.gompirun("-restarts", "2", "-n", "1", "sh", "-c", "echo try; exit 3").exits(3, `^try\ngompirun`)
}

func TestDescriptors(t *testing.T) {
	needLinux(t)
	const ranks = 24
	u := newUser(t)
	u.start("sh", "-c", `ulimit -n 64; "$0" -n 32 sleep 600`, gompirun).exits(126, "all 64 descriptors are in use: raise ulimit -n")

	j := u.start("sh", "-c", fmt.Sprintf(`ulimit -n %d; exec "$0" -facets 2 -n %d "$1" hang`, 5*ranks+50, ranks), gompirun, rank)
	for r := range 2 * ranks {
		j.ready(r)
	}
	j.signal(syscall.SIGINT)
	j.exits(130)
}
