package capi

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

func suiteArgs(t *testing.T, flags ...string) []string {
	files, err := filepath.Glob(testdata("suite/*.c"))
	if err != nil {
		t.Fatal(err)
	}
	return append(append(files, "-pthread", "-Werror=implicit-function-declaration"), flags...)
}

func passes(t *testing.T, program string, layouts ...string) {
	t.Helper()
	if testkit.Full() {
		layouts = []string{"-n 2", "-n 3", "-n 8", twoFacets, "-facets 3 -n 2 -one-world"}
	}
	for i, layout := range layouts {
		if i%2 == 0 {
			layout += " -x ONE_THREAD=1"
		}
		expect(t, succeed(t, t.TempDir(), under(t, layout, program)...), "library: gompi", "passed on")
	}
}

func TestSuite(t *testing.T) {
	plain, large := mpich5.build(t, "mpicc", suiteArgs(t)...), mpich5.build(t, "mpicc", suiteArgs(t, "-DLARGE")...)
	for name, program := range map[string]string{"int counts": plain, "large counts": large} {
		t.Run(name+" on MPICH", func(t *testing.T) {
			expect(t, succeed(t, t.TempDir(), mpiexec(t, "-n", "2", program)...), "library: MPICH", "passed on 2 ranks")
		})
		t.Run(name+" on gompi", func(t *testing.T) { passes(t, program, "-n 3", twoFacets) })
	}
	t.Run("ports on MPICH", func(t *testing.T) {
		overLibfabric := strings.Fields("-genv MPIR_CVAR_CH4_NETMOD ofi -genv FI_PROVIDER tcp -genv FI_TCP_IFACE lo -n 2")
		expect(t, succeed(t, t.TempDir(), mpiexec(t, append(overLibfabric, plain, "ports_and_names", "joining")...)...), "passed on 2 ranks")
	})
	others := []toolchain{debianOpenMPI, own}
	if testkit.Full() {
		others = append(others, debianMPICH, openMPI5)
	}
	for _, mpi := range others {
		t.Run("built with "+mpi.name, func(t *testing.T) { passes(t, mpi.build(t, "mpicc", suiteArgs(t)...), "-n 3") })
	}
	t.Run("covers every function", func(t *testing.T) {
		called := map[string]bool{}
		for _, program := range []string{plain, large, own.build(t, "mpicc", testdata("particular.c"))} {
			for name := range symbols(t, program, false) {
				called[name] = true
			}
		}
		for _, name := range declared(t) {
			if !called[name] {
				t.Errorf("no test calls %s", name)
			}
		}
	})
}

// declared returns the functions of gompi's mpi.h.
func declared(t *testing.T) (names []string) {
	header, err := os.ReadFile(installed(t, "lib/include/mpi.h"))
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile(`(?m)^\w+ (MPIX?_\w+)\(`).FindAllSubmatch(header, -1) {
		names = append(names, string(match[1]))
	}
	if len(names) < 600 {
		t.Fatalf("found only %d functions in mpi.h", len(names))
	}
	return names
}
