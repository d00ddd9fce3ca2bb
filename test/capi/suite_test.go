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
	files, err := filepath.Glob(source("test/capi/testdata/suite/*.c"))
	if err != nil {
		t.Fatal(err)
	}
	return append(append(files, "-pthread"), flags...)
}

func TestSuite(t *testing.T) {
	plain, large := conda(t, "cc", suiteArgs(t)...), conda(t, "cc", suiteArgs(t, "-DLARGE")...)
	for name, program := range map[string]string{"int counts": plain, "large counts": large} {
		t.Run(name+" on MPICH", func(t *testing.T) {
			mpiexec := filepath.Join(testkit.NeedPeer(t, "mpich"), "bin/mpiexec")
			expect(t, succeed(t, "", mpiexec, "-iface", "lo", "-n", "2", program), "library: MPICH", "passed on 2 ranks")
		})
		t.Run(name+" on gompi", func(t *testing.T) {
			layouts := []string{"-n 3", twoFacets}
			if testkit.Full() {
				layouts = append(layouts, "-n 2", "-n 8", "-facets 3 -n 2 -one-world")
			}
			for _, layout := range layouts {
				expect(t, gompirun(t, layout, program), "library: gompi", "passed on")
			}
		})
	}
	t.Run("built with Debian's MPICH", func(t *testing.T) {
		expect(t, gompirun(t, oneFacet, debian(t, "mpicc", suiteArgs(t)...)), "library: gompi", "passed on 4 ranks")
	})
	t.Run("covers every supported function", func(t *testing.T) {
		called := map[string]bool{}
		for _, program := range []string{plain, large, conda(t, "cc", source("test/capi/testdata/particular.c"))} {
			for name := range symbols(t, program, false) {
				called[name] = true
			}
		}
		for _, name := range supported(t) {
			if !called[name] {
				t.Errorf("no test calls %s", name)
			}
		}
	})
}

// supported reads the manual's list, less the functions that only other languages' libraries or gompi.h call.
func supported(t *testing.T) (names []string) {
	page, err := os.ReadFile(source("docs/c-programs.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, list, _ := strings.Cut(string(page), "### Supported")
	list, _, _ = strings.Cut(list, "| Facets |")
	for _, match := range regexp.MustCompile("`(\\w+)`(\\+?)").FindAllStringSubmatch(list, -1) {
		name := match[1]
		if !strings.HasPrefix(name, "MPI") {
			name = "MPI_" + name
		}
		if names = append(names, name); match[2] != "" {
			names = append(names, name+"_c")
		}
	}
	if len(names) < 400 {
		t.Fatalf("found only %d functions in the manual", len(names))
	}
	return names
}

// symbols returns the MPI names that a file defines, or those that it needs.
func symbols(t *testing.T, path string, defined bool) map[string]bool {
	file, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	all, err := file.DynamicSymbols()
	if err != nil {
		t.Fatal(err)
	}
	names := map[string]bool{}
	for _, symbol := range all {
		if strings.Contains(symbol.Name, "MPI") && (symbol.Section != elf.SHN_UNDEF) == defined {
			names[symbol.Name] = true
		}
	}
	return names
}

func TestEverySymbolOfMPICHExists(t *testing.T) {
	install(t)
	debians := succeed(t, "", testkit.NeedProgram(t, "mpicc.mpich", "libmpich-dev"), "-print-file-name=libmpich.so.12")
	for _, theirs := range []string{strings.TrimSpace(debians), testkit.NeedPeer(t, "mpich") + "/lib/libmpi.so.12"} {
		ours := symbols(t, filepath.Join(prefix, "lib", filepath.Base(theirs)), true)
		for name := range symbols(t, theirs, true) {
			if !ours[name] {
				t.Errorf("%s is only in %s", name, theirs)
			}
		}
	}
}
