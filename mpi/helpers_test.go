package mpi_test

import (
	"errors"
	"os"
	"os/exec"
	"testing"

	"go.uber.org/goleak"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/test/testkit"
)

// Every test here is also a test that no goroutine outlives a world.
func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// run fails the test if a rank panics, as must and get do on an error.
func run(t *testing.T, n int, rank func(*mpi.World), opts ...mpi.Option) {
	t.Helper()
	if err := mpi.Run(t.Context(), n, func(w *mpi.World) error { rank(w); return nil }, opts...); err != nil {
		t.Fatal(err)
	}
}

// withoutRaceDetector runs the calling test again, in a plain build.
func withoutRaceDetector(t *testing.T) {
	plain := exec.CommandContext(t.Context(), "go", "test", "-count=1", "-vet=off", "-run=^"+t.Name()+"$", "./mpi")
	plain.Dir, plain.Env = testkit.Root(), append(os.Environ(), "CGO_ENABLED=0", "GOFLAGS=")
	if out, err := plain.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func get[T any](v T, err error) T {
	must(err)
	return v
}

func errorOf[T any](_ T, err error) error { return err }

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got error %v, want %v", err, want)
	}
}

var nothing mpi.Buffer
