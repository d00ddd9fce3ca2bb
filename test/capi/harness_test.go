package capi

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gompirun/gompi/test/testkit"
)

// prefix is laid out as an installation, with bin and lib.
var prefix string

func TestMain(m *testing.M) {
	var err error
	if prefix, err = os.MkdirTemp("", "capi"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(prefix)
	m.Run()
}

var build = sync.OnceValues(func() ([]byte, error) {
	script := exec.Command("sh", "-c", `make libmpi LIBDIR="$0/lib" && CGO_ENABLED=0 go build -o "$0/bin/" ./cmd/gompirun`, prefix)
	script.Dir = testkit.Root()
	return script.CombinedOutput()
})

// install returns the path of a gompirun that has the library beside it.
func install(t *testing.T) string {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the library is for Linux")
	}
	testkit.NeedProgram(t, "cc", "build-essential")
	if out, err := build(); err != nil {
		t.Fatalf("building: %v\n%s", err, out)
	}
	return filepath.Join(prefix, "bin/gompirun")
}

// execute returns a command's output and exit code.
func execute(t *testing.T, dir string, argv ...string) (string, int) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, argv[0], argv[1:]...)
	command.Dir, command.WaitDelay = dir, 10*time.Second
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	out, err := command.CombinedOutput()
	if command.ProcessState == nil {
		t.Fatal(err)
	}
	return string(out), command.ProcessState.ExitCode()
}

func succeed(t *testing.T, dir string, argv ...string) string {
	t.Helper()
	out, code := execute(t, dir, argv...)
	if code != 0 {
		t.Fatalf("%s: exit code %d\n%s", strings.Join(argv, " "), code, out)
	}
	return out
}

func expect(t *testing.T, out string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(out, want) {
			t.Errorf("the output lacks %q:\n%s", want, out)
		}
	}
}

const (
	oneFacet  = "-n 4"
	twoFacets = "-facets 2 -n 2 -one-world"
)

func under(t *testing.T, flags string, program ...string) []string {
	t.Helper()
	return slices.Concat([]string{install(t)}, strings.Fields(flags), program)
}

// gompirun runs a job that must succeed.
func gompirun(t *testing.T, flags string, program ...string) string {
	t.Helper()
	return succeed(t, "", under(t, flags, program...)...)
}

func source(path string) string { return filepath.Join(testkit.Root(), path) }

// debian compiles with one of Debian's MPICH wrappers. The program needs libmpich.so.12.
func debian(t *testing.T, wrapper string, args ...string) string {
	t.Helper()
	return compile(t, slices.Concat([]string{testkit.NeedProgram(t, wrapper+".mpich", "libmpich-dev")}, args))
}

// conda compiles against conda-forge's MPICH. The program needs libmpi.so.12, and has an rpath to the real one.
func conda(t *testing.T, compiler string, args ...string) string {
	t.Helper()
	mpich := testkit.NeedPeer(t, "mpich")
	return compile(t, slices.Concat([]string{testkit.NeedProgram(t, compiler, "build-essential or gfortran")}, args,
		[]string{"-I" + mpich + "/include", "-L" + mpich + "/lib", "-Wl,-rpath," + mpich + "/lib", "-Wl,-z,now", "-lmpi"}))
}

func compile(t *testing.T, argv []string) string {
	t.Helper()
	dir := t.TempDir()
	succeed(t, dir, append(argv, "-I"+source("libmpi/include"), "-o", "program")...)
	return filepath.Join(dir, "program")
}

func python(t *testing.T) string { return filepath.Join(testkit.NeedPeer(t, "mpich"), "bin/python") }

func write(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}
