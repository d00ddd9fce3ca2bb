package capi

import (
	"debug/elf"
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
	for _, mpi := range []toolchain{debianMPICH, debianOpenMPI, openMPI5, own} {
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

// symbols returns the sizes of the symbols that a file defines, or of those that it needs.
func symbols(t *testing.T, path string, defined bool) map[string]uint64 {
	file, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	all, err := file.DynamicSymbols()
	if err != nil {
		t.Fatal(err)
	}
	sizes := map[string]uint64{}
	for _, symbol := range all {
		if (symbol.Section != elf.SHN_UNDEF) == defined {
			sizes[symbol.Name] = symbol.Size
		}
	}
	return sizes
}

func debianLibrary(t *testing.T, name string) string {
	return strings.TrimSpace(succeed(t, "", "cc", "-print-file-name="+name))
}

func TestEveryPublicSymbolExists(t *testing.T) {
	testkit.NeedProgram(t, "mpicc.mpich", "libmpich-dev")
	testkit.NeedProgram(t, "mpicc.openmpi", "libopenmpi-dev")
	mpich, openMPI := testkit.NeedPeer(t, "mpich")+"/lib/", testkit.NeedPeer(t, "openmpi")+"/lib/"
	ofOpenMPI := `^(P?MPIX?_[A-Z]\w*[a-z]|MPI_F|OMPI_C_)`
	for theirs, public := range map[string]string{
		debianLibrary(t, "libmpich.so.12"): "MPI",
		mpich + "libmpi.so.12":             "MPI",
		mpich + "libmpi_abi.so.1":          "^P?MPI_",
		debianLibrary(t, "libmpi.so.40"):   ofOpenMPI,
		openMPI + "libmpi.so.40":           ofOpenMPI,
	} {
		ours, pattern := symbols(t, installed(t, "lib", filepath.Base(theirs)), true), regexp.MustCompile(public)
		for name, size := range symbols(t, theirs, true) {
			switch ourSize, ok := ours[name]; {
			case !ok && pattern.MatchString(name):
				t.Errorf("%s is only in %s", name, theirs)
			case ok && strings.HasPrefix(name, "ompi_mpi_") && size != ourSize:
				t.Errorf("%s has %d bytes, and %d in %s", name, ourSize, size, theirs)
			}
		}
	}
}

// The compiler refuses two declarations of a function that differ.
func TestTheHeaderAgreesWithMPICHs(t *testing.T) {
	theirs, err := os.ReadFile(testkit.NeedPeer(t, "mpich") + "/include/mpi_abi.h")
	if err != nil {
		t.Fatal(err)
	}
	program := "#include <mpi.h>\n" + strings.Join(regexp.MustCompile(`(?m)^\w+ MPI_\w+\(.*;`).FindAllString(string(theirs), -1), "\n")
	for _, match := range regexp.MustCompile(`(?m)^\s+(MPI_\w+)\s+= (-?\w+)`).FindAllStringSubmatch(string(theirs), -1) {
		program += "\n_Static_assert(" + match[1] + " == " + match[2] + `, "");`
	}
	succeed(t, "", "cc", "-fsyntax-only", "-I"+installed(t, "lib/include"), write(t, "both.c", program+"\n"))
}
