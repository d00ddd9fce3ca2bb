package tasks

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gompirun/gompi/test/lab"
	"github.com/gompirun/gompi/test/tasks/graph"
	"github.com/gompirun/gompi/test/testkit"
)

const (
	patience  = 4 * time.Minute
	graphSize = 10_000
)

var bin string

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "gompi-tasks"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(bin)
	m.Run()
}

var build = sync.OnceValue(func() error {
	cmd := exec.Command("go", "build", "-o", bin+"/", "./cmd/gompirun", "./cmd/gompisweep", "./examples/hello", "./examples/sweep",
		"./test/tasks/runfiles", "./test/tasks/rungraph", "./test/bench/tasks")
	cmd.Dir, cmd.Env = testkit.Root(), append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return os.Chmod(bin, 0o755)
})

func program(t testing.TB, name string) string {
	t.Helper()
	if err := build(); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(bin, name)
}

// local is a gompirun on this machine.
type local struct {
	*exec.Cmd
	t      *testing.T
	output bytes.Buffer
}

func startLocal(t *testing.T, dir string, args ...string) *local {
	t.Helper()
	gompirun := program(t, "gompirun")
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	l := &local{Cmd: exec.CommandContext(ctx, gompirun, args...), t: t}
	l.Dir, l.Stdout, l.Stderr, l.WaitDelay = dir, &l.output, &l.output, time.Minute
	if err := l.Start(); err != nil {
		t.Fatal(err)
	}
	return l
}

func (l *local) succeed() string {
	l.t.Helper()
	if err := l.Wait(); err != nil {
		l.t.Fatalf("%v\n%s", err, &l.output)
	}
	return l.output.String()
}

// sites is a lab with a facet of two ranks at each of two sites, 50 ms apart.
type sites struct {
	*lab.Lab
	gompirun string
}

func newSites(t testing.TB, optional bool) *sites {
	s := &sites{lab.Up(t, lab.Cone, lab.Cone), program(t, "gompirun")}
	s.Shape("a", "-delay", "25ms", "-rate", "200")
	s.StartRelay(s.gompirun)
	job := fmt.Sprintf("name: pool\nrelay: %s\noutage_limit: 10s\nfacets:\n  - {name: a, np: 2}\n  - {name: b, np: 2, optional: %t}\n", s.Relay(), optional)
	s.WriteFile("a1", "job.yaml", job)
	s.WriteFile("b1", "job.yaml", job)
	return s
}

func (s *sites) start(site string, command ...string) *lab.Process {
	return s.Start(site+"1", append([]string{s.gompirun, "-facets", "job.yaml", "-facet", site}, command...)...)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

// working waits until a rank of rungraph is under way, and returns its process id.
func working(t *testing.T, dir, facet string, rank int) (pid int) {
	t.Helper()
	path := filepath.Join(dir, fmt.Sprintf("working-%s-%d", facet, rank))
	eventually(t, path+" exists", func() bool {
		text, _ := os.ReadFile(path)
		pid, _ = strconv.Atoi(string(text))
		return pid > 0
	})
	must(t, os.Remove(path))
	return pid
}

func hurry(t *testing.T, dirs ...string) {
	for _, dir := range dirs {
		must(t, os.WriteFile(filepath.Join(dir, "hurry"), nil, 0o666))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// query uses the sqlite3 program, as a user would while the job runs.
func query(t *testing.T, dir, sql string) string {
	t.Helper()
	sqlite := testkit.NeedProgram(t, "sqlite3", "sqlite3")
	out, err := exec.Command(sqlite, "-cmd", ".timeout 60000", filepath.Join(dir, "journal.db"), sql).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", sql, err, out)
	}
	return strings.TrimSpace(string(out))
}

// checkGraph wants a calm run's result, and one row for each of the driver's tasks.
func checkGraph(t *testing.T, dir, output string) {
	t.Helper()
	if !strings.Contains(output, fmt.Sprintln("result", graph.Expected(graphSize))) {
		t.Errorf("want result %d:\n%s", graph.Expected(graphSize), output)
	}
	got := query(t, dir, "SELECT count(*), count(DISTINCT key), sum(outcome = 'done') FROM tasks WHERE name = 'node' AND parent IS NULL")
	if want := fmt.Sprintf("%d|%[1]d|%[1]d", graphSize); got != want {
		t.Errorf("the journal has %s rows, keys and successes; want %s", got, want)
	}
}

func checkLosses(t *testing.T, dir string) {
	t.Helper()
	if query(t, dir, "SELECT count(*) FROM tasks WHERE attempts > 1") == "0" {
		t.Error("the journal shows no task that was lost")
	}
}
