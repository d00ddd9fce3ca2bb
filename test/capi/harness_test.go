package capi

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gompirun/gompi/test/testkit"
)

// install returns the path of a gompirun that has the library beside it.
func install(t *testing.T) string {
	t.Helper()
	return installed(t, "bin/gompirun")
}

// installed returns the path of a part of the installation, which has bin and lib.
func installed(t *testing.T, name string) string {
	t.Helper()
	return filepath.Join(testkit.Installed(t), name)
}

// execute returns a command's output and exit code.
func execute(t *testing.T, dir string, argv ...string) (string, int) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Minute)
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

// A toolchain builds programs for one MPI.
type toolchain struct {
	name string
	// build takes the name of a wrapper, such as mpicc, and returns the program.
	build func(t *testing.T, wrapper string, args ...string) string
}

var (
	debianMPICH   = toolchain{"Debian's MPICH", wrappers(".mpich", "libmpich-dev")}
	debianOpenMPI = toolchain{"Debian's Open MPI", wrappers(".openmpi", "libopenmpi-dev")}
	mpich5        = toolchain{"MPICH 5", peer("mpich", map[string]string{"mpicxx": "-lmpicxx", "mpif90": "-lmpifort"})}
	openMPI5      = toolchain{"Open MPI 5", peer("openmpi", map[string]string{"mpif90": "-lmpi_mpifh"})}
	own           = toolchain{"gompi", func(t *testing.T, wrapper string, args ...string) string {
		t.Helper()
		testkit.NeedProgram(t, compilers[wrapper], "build-essential or gfortran")
		return compile(t, slices.Concat([]string{"env", "XDG_CACHE_HOME=" + installed(t, "cache"), installed(t, "lib/bin/"+wrapper)}, args))
	}}
)

var compilers = map[string]string{"mpicc": "cc", "mpicxx": "c++", "mpif90": "gfortran"}

func wrappers(suffix, debianPackage string) func(*testing.T, string, ...string) string {
	return func(t *testing.T, wrapper string, args ...string) string {
		t.Helper()
		return compile(t, slices.Concat([]string{testkit.NeedProgram(t, wrapper+suffix, debianPackage)}, args))
	}
}

// peer compiles against one of conda-forge's MPIs. The program has an rpath to the real library.
func peer(name string, libraries map[string]string) func(*testing.T, string, ...string) string {
	return func(t *testing.T, wrapper string, args ...string) string {
		t.Helper()
		dir := testkit.NeedPeer(t, name)
		return compile(t, slices.Concat([]string{testkit.NeedProgram(t, compilers[wrapper], "build-essential or gfortran")}, args,
			strings.Fields(libraries[wrapper]),
			[]string{"-I" + dir + "/include", "-L" + dir + "/lib", "-Wl,--disable-new-dtags,-rpath," + dir + "/lib", "-Wl,-z,now", "-lmpi"}))
	}
}

func mpiexec(t *testing.T, args ...string) []string {
	return slices.Concat([]string{filepath.Join(testkit.NeedPeer(t, "mpich"), "bin/mpiexec"), "-iface", "lo"}, args)
}

func testdata(name string) string { return source("test/capi/testdata/" + name) }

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
