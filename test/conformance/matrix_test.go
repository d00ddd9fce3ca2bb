package conformance

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gompirun/gompi/internal/algorithm"
	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/test/testkit"
)

// envProgram makes the test binary a rank. It holds the name of one of the programs, or else prefixes of rules.
const envProgram = "GOMPI_CONFORMANCE"

// envMixed tells a rank that others run under an emulator, and share no memory with it.
const envMixed = "GOMPI_CONFORMANCE_MIXED"

const patience = 5 * time.Minute

func TestMain(m *testing.M) {
	name, isRank := os.LookupEnv(envProgram)
	if !isRank {
		os.Exit(m.Run())
	}
	program, opts := programNamed(name)
	mpi.Main(func(w *mpi.World) error {
		program(w)
		all := get(w.Port("all"))
		if all.Rank() == 0 {
			fmt.Println(passed)
		}
		return nil
	}, opts...)
}

const passed = "every check held"

func programNamed(name string) (func(*mpi.World), []mpi.Option) {
	if program, ok := survivalPrograms[name]; ok {
		return program, []mpi.Option{mpi.WithSurvival()}
	}
	if name == "stall on a board" {
		return stallOnABoard, nil
	}
	if program, ok := hugePrograms[name]; ok {
		return program, nil
	}
	return func(w *mpi.World) { must(checkRules(w, name)) }, nil
}

// run is one job.
type run struct {
	transport string // goroutines, shm, tcp or facets
	ranks     int
	program   string
	env       []string
}

// facetSizes spreads ranks over up to three uneven facets.
func facetSizes(ranks int) []int {
	switch {
	case ranks < 2:
		return []int{ranks}
	case ranks < 8:
		return []int{ranks / 2, ranks - ranks/2}
	}
	return []int{ranks - 5, 1, 4}
}

func (r run) test(t *testing.T, gompirun, binary string) (output string) {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	if strings.HasPrefix(r.transport, "goroutine") {
		r.inProcess(ctx, t)
		return ""
	}
	args := []string{"-n", fmt.Sprint(r.ranks), binary}
	if r.transport == "facets" {
		job := "facets:\n"
		for i, size := range facetSizes(r.ranks) {
			job += fmt.Sprintf("  - {name: f%d, np: %d, run: [%q]}\n", i, size, binary)
		}
		args = []string{"-facets", writeFile(t, "job.yaml", job)}
	}
	job := exec.CommandContext(ctx, gompirun, args...)
	job.Cancel = func() error { return job.Process.Signal(os.Interrupt) }
	// The race detector otherwise sleeps for a second at exit.
	job.Env = append(append(os.Environ(), envProgram+"="+r.program, "GORACE=atexit_sleep_ms=0"), r.env...)
	if r.transport == "tcp" {
		job.Env = append(job.Env, "GOMPI_TRANSPORT=tcp")
	}
	out, err := job.CombinedOutput()
	if err != nil || !strings.Contains(string(out), passed) || strings.Contains(string(out), "DATA RACE") {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

func (r run) inProcess(ctx context.Context, t *testing.T) {
	for _, setting := range r.env {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
	}
	program, opts := programNamed(r.program)
	if r.transport == "goroutine-facets" {
		var facets []mpi.Facet
		for _, size := range facetSizes(r.ranks) {
			facets = append(facets, mpi.Facet{Size: size, RanksPerHost: 2})
		}
		opts = append(opts, mpi.WithFacets(facets...))
	}
	if err := mpi.Run(ctx, r.ranks, func(w *mpi.World) error { program(w); return nil }, opts...); err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func testRuns(t *testing.T, runs []run) {
	var gompirun string
	for _, r := range runs {
		t.Run(strings.Join(append([]string{r.transport, fmt.Sprint(r.ranks)}, r.env...), "/"), func(sub *testing.T) {
			if gompirun == "" && !strings.HasPrefix(r.transport, "goroutine") {
				gompirun = testkit.Build(t, "./cmd/gompirun")
			}
			r.test(sub, gompirun, get(os.Executable()))
		})
	}
}

var (
	transports = []string{"goroutines", "goroutine-facets", "shm", "tcp", "facets"}
	rankCounts = []int{1, 2, 3, 5, 8}
)

// matrix returns a run for each transport and number of ranks. A quick test
// takes one number for each transport, and another for each value of turn.
func matrix(turn int, program string, env ...string) (runs []run) {
	for i, transport := range transports {
		for j, ranks := range rankCounts {
			if testkit.Full() || j == (i+turn)%len(rankCounts) {
				runs = append(runs, run{transport, ranks, program, env})
			}
		}
	}
	return runs
}

func TestRules(t *testing.T) { testRuns(t, matrix(4, "")) }

func TestRulesWithNothingEager(t *testing.T) { testRuns(t, matrix(2, "", "GOMPI_EAGER_LIMIT=0")) }

// TestEveryAlgorithm forces the first algorithm of every collective, then the second of each, and so on.
func TestEveryAlgorithm(t *testing.T) {
	var turns [][]string
	forced := map[string]int{}
	for _, setting := range algorithm.Settings() {
		collective, _, _ := strings.Cut(setting, "=")
		if forced[collective] == len(turns) {
			turns = append(turns, nil)
		}
		turns[forced[collective]] = append(turns[forced[collective]], setting)
		forced[collective]++
	}
	var runs []run
	for i, turn := range turns {
		env := []string{"GOMPI_ALGORITHM=" + strings.Join(turn, ",")}
		if testkit.Full() {
			runs = append(runs, matrix(0, "collective/", env...)...)
		} else {
			runs = append(runs, run{"goroutine-facets", 5, "collective/", env}, run{transports[2+i%3], 3, "collective/", env})
		}
	}
	testRuns(t, runs)
}

// TestMixedArchitectures runs native, big-endian and other little-endian ranks in one job.
func TestMixedArchitectures(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("qemu's user mode needs Linux")
	}
	emulators := map[string]string{"s390x": "qemu-s390x-static"}
	if testkit.Full() && runtime.GOARCH == "arm64" {
		emulators["amd64"] = "qemu-x86_64-static"
	} else if testkit.Full() {
		emulators["arm64"] = "qemu-aarch64-static"
	}
	commands := []string{fmt.Sprintf("'%s'", get(os.Executable()))}
	for arch, emulator := range emulators {
		emulator = testkit.NeedProgram(t, emulator, "qemu-user-static")
		binary := filepath.Join(t.TempDir(), arch)
		build := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-c", "-o", binary, ".")
		build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOARCH="+arch)
		if out, err := build.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		commands = append(commands, fmt.Sprintf("'%s' '%s'", emulator, binary))
	}
	script := fmt.Sprintf("#!/bin/sh\nexport %s=1\ncase $((PMI_RANK %% %d)) in\n", envMixed, len(commands))
	for i, command := range commands {
		script += fmt.Sprintf("%d) exec %s;;\n", i, command)
	}
	gompirun, mixed := testkit.Build(t, "./cmd/gompirun"), writeFile(t, "mixed", script+"esac\n")
	t.Run("one facet", func(t *testing.T) { run{transport: "shm", ranks: 3}.test(t, gompirun, mixed) })
	if testkit.Full() {
		t.Run("two facets", func(t *testing.T) { run{transport: "facets", ranks: 5}.test(t, gompirun, mixed) })
	}
}
