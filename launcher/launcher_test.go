package launcher_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/gompirun/gompi/launcher"
	"github.com/gompirun/gompi/test/testkit"
)

// TestMain puts a gompirun on PATH.
func TestMain(m *testing.M) {
	bin, err := os.MkdirTemp("", "gompi-launcher-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(bin)
	build := exec.Command("go", "build", "-o", bin, "./cmd/gompirun")
	build.Dir, build.Env = testkit.Root(), append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	os.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	m.Run()
}

func start(ctx context.Context, t *testing.T, o launcher.Options, args ...string) *launcher.Run {
	t.Helper()
	job, err := launcher.ParseArgs(args...)
	if err != nil {
		t.Fatal(err)
	}
	run, err := launcher.Start(ctx, job, o)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func wantExit(t *testing.T, run *launcher.Run, code int, cause string) {
	t.Helper()
	var exit *launcher.ExitError
	if err := run.Wait(); !errors.As(err, &exit) || exit.Code != code || !strings.Contains(exit.Cause, cause) {
		t.Errorf("got %#v, want code %d and %q", err, code, cause)
	}
}

func TestARunTakesNothingFromTheProcess(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	t.Setenv("OF_THE_PROCESS", "leaked")
	t.Setenv("SLURM_JOB_ID", "1")
	t.Setenv("SLURM_JOB_NODELIST", "elsewhere")
	dir := t.TempDir()
	var output strings.Builder
	o := launcher.Options{Dir: dir, Env: []string{"PATH=/usr/bin:/bin"}, Stdout: &output, Stderr: &output}
	run := start(t.Context(), t, o, "--timeout", "10m", "--output-filename", "log", "-n", "1", "sh", "-c", `cat; echo "[$OF_THE_PROCESS] $PWD"; exit 3`)
	wantExit(t, run, 3, "exited with code 3")
	logged, _ := os.ReadFile(filepath.Join(dir, "log.0.out"))
	if want := "[] " + dir + "\n"; string(logged) != want || !strings.HasPrefix(output.String(), want+"gompirun: rank 0") {
		t.Errorf("the output is %q, and the log %q", &output, logged)
	}
	if err := run.Signal(syscall.SIGINT); !errors.Is(err, os.ErrProcessDone) {
		t.Errorf("a signal after the end gave %v", err)
	}
}

func TestEndingOneRunLeavesTheOthers(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancelled := start(ctx, t, launcher.Options{}, "-n", "1", "sleep", "600")
	killed := start(t.Context(), t, launcher.Options{}, "-n", "2", "sleep", "600")
	for len(killed.Status()) < 2 {
		time.Sleep(10 * time.Millisecond)
	}
	cancel()
	wantExit(t, cancelled, 143, "SIGTERM")
	if got := killed.Status()[1]; got.State != launcher.Started || got.Rank != 1 {
		t.Errorf("the other run has %+v", got)
	}
	if err := killed.Signal(os.Kill); err != nil {
		t.Fatal(err)
	}
	wantExit(t, killed, 137, "SIGKILL")
}

func TestMistakesAreErrors(t *testing.T) {
	job, err := launcher.ParseJob([]byte("\ufefffacets: [{name: a}]\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	for want, o := range map[string]launcher.Options{
		"Options.Gompirun": {Gompirun: "/absent"}, `no facet "b"`: {Facets: []string{"b"}}, "facet a has no program": {},
	} {
		if _, err := launcher.Start(t.Context(), job, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	wantExit(t, start(t.Context(), t, launcher.Options{}, "./absent"), 127, "not found")
}

func TestTheExamplesRunInAModuleOfTheirOwn(t *testing.T) {
	if !testkit.Full() {
		t.Skip("needs GOMPI_TEST=full")
	}
	command := exec.Command("sh", "-ec", `cp "$0/launcher/example_test.go" "$0/go.sum" .
		go mod init example.org/user
		go mod edit -require github.com/gompirun/gompi@v0.0.0 -replace "github.com/gompirun/gompi=$0"
		go test -mod=mod -v .`, testkit.Root())
	command.Dir = t.TempDir()
	if out, err := command.CombinedOutput(); err != nil || !strings.Contains(string(out), "PASS: Example ") {
		t.Errorf("%v\n%s", err, out)
	}
}
