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

// realLibraries returns the paths of Debian's and conda-forge's libraries of one MPI.
func realLibraries(t *testing.T, mpi string, debian, conda string) (paths []string) {
	testkit.NeedProgram(t, "mpicc."+mpi, "lib"+mpi+"-dev")
	for name := range strings.FieldsSeq(debian) {
		paths = append(paths, debianLibrary(t, name))
	}
	for name := range strings.FieldsSeq(conda) {
		paths = append(paths, filepath.Join(testkit.NeedPeer(t, mpi), "lib", name))
	}
	return paths
}

func TestEveryPublicSymbolExists(t *testing.T) {
	for _, c := range []struct {
		theirs       []string
		ours, public string
	}{
		{realLibraries(t, "mpich", "libmpich.so.12", "libmpi.so.12"), "libmpi.so.12", "MPI"},
		{realLibraries(t, "mpich", "", "libmpi_abi.so.1"), "libmpi_abi.so.1", "^P?MPI_"},
		{realLibraries(t, "openmpi", "libmpi.so.40", "libmpi.so.40"), "libmpi.so.40", `^(P?MPIX?_|OMPI_C_|mpi_.*_$)`},
		{realLibraries(t, "openmpi", "libmpi_mpifh.so.40", "libmpi_mpifh.so.40"), "libmpi.so.40", `^(P?MPIX?_|p?mpix?_.*_$|ompix?_.*_f$)`},
	} {
		ours, public := symbols(t, installed(t, "lib/"+c.ours), true), regexp.MustCompile(c.public)
		for _, theirs := range c.theirs {
			for name, size := range symbols(t, theirs, true) {
				switch ourSize, ok := ours[name]; {
				case !ok && public.MatchString(name):
					t.Errorf("%s is only in %s", name, theirs)
				case ok && strings.HasPrefix(name, "ompi_mpi_") && size != ourSize:
					t.Errorf("%s has %d bytes, and %d in %s", name, ourSize, size, theirs)
				}
			}
		}
	}
}

// The MPIs' other libraries run on top of ours, so they must find in it all that they take from those that it replaces.
func TestOtherLanguagesLibrariesLoad(t *testing.T) {
	for _, c := range []struct {
		replaced, kept []string
		ours           string
	}{
		{
			realLibraries(t, "mpich", "libmpich.so.12", "libmpi.so.12"),
			realLibraries(t, "mpich", "libmpichfort.so.12 libmpichcxx.so.12", "libmpifort.so.12 libmpicxx.so.12"), "libmpi.so.12",
		},
		{
			realLibraries(t, "openmpi", "libmpi.so.40 libmpi_mpifh.so.40", "libmpi.so.40 libmpi_mpifh.so.40"),
			realLibraries(t, "openmpi", "libmpi_cxx.so.40 libmpi_usempif08.so.40 libmpi_usempi_ignore_tkr.so.40",
				"libmpi_usempif08.so.40 libmpi_usempi_ignore_tkr.so.40"), "libmpi.so.40",
		},
	} {
		ours, lost := symbols(t, installed(t, "lib/"+c.ours), true), map[string]bool{}
		for _, replaced := range c.replaced {
			for name := range symbols(t, replaced, true) {
				_, served := ours[name]
				lost[name] = !served
			}
		}
		for _, kept := range c.kept {
			for name := range symbols(t, kept, false) {
				if lost[name] {
					t.Errorf("%s needs %s", kept, name)
				}
			}
		}
	}
}

func TestEveryHandleOfOpenMPIExists(t *testing.T) {
	ours := symbols(t, installed(t, "lib/libmpi.so.40"), true)
	testkit.NeedProgram(t, "mpicc.openmpi", "libopenmpi-dev")
	headers, _ := filepath.Glob("/usr/lib/*/openmpi/include/mpi.h")
	for _, header := range append(headers, testkit.NeedPeer(t, "openmpi")+"/include/mpi.h") {
		text, err := os.ReadFile(header)
		handles := regexp.MustCompile(`OMPI_PREDEFINED_GLOBAL *\( *\w+, *(ompi_\w+)`).FindAllSubmatch(text, -1)
		if err != nil || len(handles) < 90 {
			t.Fatalf("%s has %d handles: %v", header, len(handles), err)
		}
		for _, match := range handles {
			if _, ok := ours[string(match[1])]; !ok {
				t.Errorf("%s names %s", header, match[1])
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
