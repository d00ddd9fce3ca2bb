package tasks

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

func TestKilledRanks(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	job := startLocal(t, dir, "-facets", "2", "-n", "3", program(t, "rungraph"), "-widest", "4")
	worker, scheduler := working(t, dir, "0", 1), working(t, dir, "1", 0)
	must(t, syscall.Kill(worker, syscall.SIGKILL))
	must(t, syscall.Kill(scheduler, syscall.SIGKILL))
	hurry(t, dir)
	checkGraph(t, dir, job.succeed())
	checkLosses(t, dir)
}

func TestKilledJobResumes(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	args := []string{"-facets", "2", "-n", "2", program(t, "rungraph"), "-widest", "4"}
	job := startLocal(t, dir, args...)
	pids := []int{working(t, dir, "0", 0), working(t, dir, "0", 1), working(t, dir, "1", 0), working(t, dir, "1", 1)}
	eventually(t, "the journal has nested tasks", func() bool { return query(t, dir, "SELECT count(parent) > 10 FROM tasks") == "1" })
	for _, pid := range append(pids, job.Process.Pid) {
		_ = syscall.Kill(pid, syscall.SIGKILL) // it may have followed the others already
	}
	if job.Wait() == nil {
		t.Fatal("the job finished before it was killed")
	}

	journalled := map[string]bool{}
	for number := range strings.FieldsSeq(query(t, dir, "SELECT arguments ->> 'Number' FROM tasks WHERE name = 'node'")) {
		journalled[number] = true
	}
	must(t, os.Remove(filepath.Join(dir, "ran")))
	hurry(t, dir)
	checkGraph(t, dir, startLocal(t, dir, args...).succeed())
	ran, err := os.ReadFile(filepath.Join(dir, "ran"))
	must(t, err)
	for number := range strings.FieldsSeq(string(ran)) {
		if journalled[number] {
			t.Errorf("task %s ran again", number)
		}
	}
	if got := query(t, dir, "SELECT id, ended IS NULL FROM runs"); got != "1|1\n2|0" {
		t.Errorf("runs: %q", got)
	}
}

func TestLostFacet(t *testing.T) {
	t.Parallel()
	for _, fault := range []string{"cut", "killed"} {
		t.Run(fault, func(t *testing.T) {
			if t.Parallel(); fault == "killed" && !testkit.Full() {
				t.Skip("in the full tests; the optional facet is killed in these")
			}
			s := newSites(t, false)
			a, b := s.start("a", program(t, "rungraph")), s.start("b", program(t, "rungraph"))
			working(t, s.Dir("b1"), "b", 1)
			if fault == "cut" {
				s.Do("cut", "b")
			} else {
				b.Signal(syscall.SIGKILL)
			}
			hurry(t, s.Dir("a1"))
			checkGraph(t, s.Dir("a1"), a.Succeed())
			checkLosses(t, s.Dir("a1"))
			if b.Wait() == 0 {
				t.Error("the lost facet reported success")
			}
		})
	}
}

func TestOptionalFacetComesAndGoes(t *testing.T) {
	t.Parallel()
	s := newSites(t, true)
	a := s.start("a", program(t, "rungraph"))
	working(t, s.Dir("a1"), "a", 1)
	for _, departure := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		b := s.start("b", program(t, "rungraph"))
		working(t, s.Dir("b1"), "b", 1)
		b.Signal(departure)
		b.Wait()
	}
	b := s.start("b", program(t, "rungraph"))
	working(t, s.Dir("b1"), "b", 1)
	hurry(t, s.Dir("a1"), s.Dir("b1"))
	checkGraph(t, s.Dir("a1"), a.Succeed())
	checkLosses(t, s.Dir("a1"))
	b.Succeed()
}

func TestSweep(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	sweep := []string{program(t, "sweep"), "-n", "200", "-journal", "journal.db"}
	output := startLocal(t, dir, append([]string{"-n", "2", "-trace", "trace.json"}, sweep...)...).succeed()
	if !regexp.MustCompile(`(?m)^ +256 +[0-9.]+ +[0-9.]+ +-$`).MatchString(output) {
		t.Errorf("want no figure for four ranks:\n%s", output)
	}
	trace, err := os.ReadFile(filepath.Join(dir, "trace.json"))
	if spans := strings.Count(string(trace), `"gemm"`); err != nil || spans != 4*(1+2) {
		t.Errorf("the trace has %d spans of tasks; error %v", spans, err)
	}

	output = startLocal(t, dir, append([]string{"-facets", "2", "-n", "2"}, sweep...)...).succeed()
	if !regexp.MustCompile(`(?m)^ +256( +[0-9.]+){3}$`).MatchString(output) {
		t.Errorf("want a full table:\n%s", output)
	}
	if got := query(t, dir, "SELECT ranks, outcome, count(*) FROM tasks WHERE run = 2 GROUP BY 1, 2"); got != "4|done|4" {
		t.Errorf("the second run has %q; want only the tasks that had failed", got)
	}
}
