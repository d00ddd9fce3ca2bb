package program_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/tasks"
	"github.com/gompirun/gompi/mpi/tasks/program"
)

// The test binary is also the MPI program that the tests run.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "as-mpi" {
		mpi.Main(asMPI)
		return
	}
	goleak.VerifyTestMain(m)
}

func asMPI(w *mpi.World) error {
	if w.Rank() == 1 {
		switch os.Args[2] {
		case "abort":
			w.Abort(7)
		case "leave":
			os.Exit(0)
		}
	}
	sum, err := mpi.AllreduceValue(w.Comm, w.Rank(), mpi.Sum)
	fmt.Printf("%d of %d: %d\n", w.Rank(), w.Size(), sum)
	return err
}

var (
	self   = program.Register("self", os.Args[0], "as-mpi")
	script = program.Register("script", "sh", "-c")
	absent = program.Register("absent", "no-such-program")
)

func drive(t *testing.T, driver func(*tasks.Task)) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	err := mpi.Run(ctx, 3, func(w *mpi.World) error {
		return tasks.Run(w, func(task *tasks.Task) error { driver(task); return nil })
	}, mpi.WithFacets(mpi.Facet{Name: "0"}, mpi.Facet{Name: "1"}))
	if err != nil {
		t.Fatal(err)
	}
}

func args(words ...string) program.Call { return program.Call{Args: words} }

func wantOutput(t *testing.T, f tasks.Future[program.Result], want string) program.Result {
	t.Helper()
	result, err := f.Get()
	if err != nil || result.Stdout.Text != want {
		t.Errorf("got %q, %v; want %q", result.Stdout.Text, err, want)
	}
	return result
}

func wantError(t *testing.T, f tasks.Future[program.Result], words ...string) {
	t.Helper()
	_, err := f.Get()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("%v lacks %q", err, word)
		}
	}
}

func read(t *testing.T, open func() (io.ReadCloser, error)) string {
	t.Helper()
	from, err := open()
	if err != nil {
		t.Error(err)
		return ""
	}
	defer from.Close()
	text, _ := io.ReadAll(from)
	return string(text)
}

func TestFilesAndOutput(t *testing.T) {
	path := filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(path, []byte("in\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	drive(t, func(task *tasks.Task) {
		input, _ := tasks.NewFile(task, path)
		call := args(`cat - deep/in; cat deep/in >>out; seq 2000 >&2`)
		call.Stdin, call.Inputs, call.Outputs = input, map[string]tasks.File{"deep/in": input}, []string{"out"}
		result := wantOutput(t, script.Submit(task, call, tasks.Ranks(2), tasks.On(tasks.Facet("1"))), "in\nin\nin\n")
		if got := read(t, result.Outputs["out"].Open); got != "in\nin\n" {
			t.Errorf("two ranks of one host wrote %q", got)
		}
		if all := read(t, result.Stderr.Open); strings.Count(all, "\n") != 4000 || !strings.HasSuffix(all, result.Stderr.Text) {
			t.Errorf("standard error has %d lines", strings.Count(all, "\n"))
		}
	})
}

func TestMPIProgram(t *testing.T) {
	drive(t, func(task *tasks.Task) {
		wantOutput(t, self.Submit(task, args("sum")), "0 of 1: 0\n")
		wantOutput(t, self.Submit(task, args("sum"), tasks.Ranks(3)), "0 of 3: 3\n1 of 3: 3\n2 of 3: 3\n")
		wantError(t, self.Submit(task, args("abort"), tasks.Ranks(3)), "its rank 1", "code 7")
		wantError(t, self.Submit(task, args("leave"), tasks.Ranks(2)), "its rank 1", "MPI_Finalize")
		wantError(t, self.Submit(task, args("sum"), tasks.Ranks(4)), "cannot span facets")
	})
}

func TestFailures(t *testing.T) {
	drive(t, func(task *tasks.Task) {
		wantError(t, script.Submit(task, args(`[ $PMI_RANK = 2 ] || sleep 1000; echo oops >&2; exit 3`), tasks.Ranks(3)), "its rank 2: exit status 3", "oops")
		wantError(t, absent.Submit(task, args()), "no-such-program", "no such program")
		for name, word := range map[string]string{"../x": "outside", "/etc": "outside", "none": "left no none", "link": "escapes"} {
			wantError(t, script.Submit(task, program.Call{Args: []string{"ln -s .. link"}, Outputs: []string{name}}), word)
		}
	})
}

// The script's own child ignores SIGTERM, and holds a pipe open for as long as it lives.
func TestCancelEndsAllProcesses(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o666); err != nil {
		t.Fatal(err)
	}
	drive(t, func(task *tasks.Task) {
		f := script.Submit(task, args(`(trap '' TERM; exec sleep 1000 >"$0") & wait`, pipe))
		read(t, func() (io.ReadCloser, error) {
			defer f.Cancel()
			return os.Open(pipe)
		})
		if _, err := f.Get(); !errors.Is(err, tasks.ErrCancelled) {
			t.Errorf("got %v", err)
		}
		wantError(t, script.Submit(task, args("sleep 1000"), tasks.Ranks(2), tasks.TimeLimit(100*time.Millisecond)), "time limit")
	})
}
