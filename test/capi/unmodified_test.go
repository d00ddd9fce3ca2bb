package capi

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gompirun/gompi/test/lab"
	"github.com/gompirun/gompi/test/testkit"
)

// scalapack returns the path of one of Debian's test programs for "mpich" or "openmpi", which reads its input from its own directory.
func scalapack(t *testing.T, mpi, name string) string {
	t.Helper()
	found, _ := filepath.Glob("/usr/lib/*/scalapack/" + mpi + "-tests/" + name)
	if len(found) == 0 {
		testkit.Missing(t, "ScaLAPACK's tests (Debian package scalapack-mpi-test)")
	}
	return found[0]
}

func allPassed(count int) []string {
	return []string{fmt.Sprintf(" %d tests completed and passed", count), " 0 tests completed and failed"}
}

func TestScaLAPACK(t *testing.T) {
	if !testkit.Full() {
		t.Skip("only in a full run; PBLAS is the sample")
	}
	for name, count := range map[string]int{"xdlu": 240, "xdqr": 352, "xdinv": 320, "xdls": 1152} {
		for _, layout := range []string{oneFacet, twoFacets} {
			for _, mpi := range []string{"mpich", "openmpi"} {
				t.Run(name+" for "+mpi+" "+layout, func(t *testing.T) {
					program := scalapack(t, mpi, name)
					expect(t, succeed(t, filepath.Dir(program), under(t, layout, program)...), allPassed(count)...)
				})
			}
		}
	}
}

// Each of the eight routines has a line of its tests, passes, failures and skips.
var pblasPassed = regexp.MustCompile(`\|\s+PD\w+\s+16\s+16\s+0\s+0`)

func checkPBLAS(t *testing.T, out string) {
	t.Helper()
	if len(pblasPassed.FindAllString(out, -1)) != 8 {
		t.Errorf("not every routine passed:\n%s", out)
	}
}

func TestPBLAS(t *testing.T) {
	program := scalapack(t, "openmpi", "PBLAS/dpb3tst")
	for _, layout := range layouts(twoFacets) {
		checkPBLAS(t, succeed(t, filepath.Dir(program), under(t, layout, program)...))
	}
}

func TestNetPIPE(t *testing.T) {
	program := testkit.NeedProgram(t, "NPmpich2", "netpipe-mpich2")
	limit, sizes := "1100000", 36
	if testkit.Full() {
		limit, sizes = "9000000", 42
	}
	for _, layout := range []string{"-n 2", "-facets 2 -n 1 -one-world"} {
		out := succeed(t, t.TempDir(), under(t, layout, program, "-i", "-u", limit)...)
		if strings.Count(out, "Integrity check passed") < sizes {
			t.Errorf("fewer than %d sizes passed:\n%s", sizes, out)
		}
	}
}

func TestPBLASAcrossTwoNATs(t *testing.T) {
	if !testkit.Full() {
		t.Skip("only in a full run")
	}
	program, launcher := scalapack(t, "mpich", "PBLAS/dpb3tst"), install(t)
	input, err := os.ReadFile(scalapack(t, "mpich", "PBLAS/PDBLAS3TST.dat"))
	if err != nil {
		t.Fatal(err)
	}
	l := lab.Up(t, lab.Cone, lab.Cone)
	l.StartRelay(launcher)
	job := fmt.Sprintf("name: pblas\nrelay: %s\nrun: %s\nfacets:\n  - {name: campus, np: 2}\n  - {name: cloud, np: 2}\n", l.Relay(), program)
	l.WriteFile("a1", "PDBLAS3TST.dat", string(input))
	start := func(node, facet string) *lab.Process {
		l.WriteFile(node, "job.yaml", job)
		return l.Start(node, launcher, "-facets", "job.yaml", "-facet", facet, "-one-world")
	}
	campus, cloud := start("a1", "campus"), start("b1", "cloud")
	checkPBLAS(t, campus.Succeed())
	cloud.Succeed()
}

func TestFourKindsOfProgramAcrossTwoNATs(t *testing.T) {
	commands, launcher := mixedFacets(t), install(t)
	l := lab.Up(t, lab.Cone, lab.Cone)
	l.StartRelay(launcher)
	job := "name: mixed\nrelay: " + l.Relay() + "\n" + fmt.Sprintf(mixedJob, commands...)
	var facets []*lab.Process
	for i, node := range []string{"a1", "b1", "a2", "b2"} {
		l.WriteFile(node, "job.yaml", job)
		facets = append(facets, l.Start(node, launcher, "-facets", "job.yaml", "-facet", []string{"go", "csharp", "openmpi", "mpich"}[i]))
	}
	for i, want := range []string{"Go: facet 0 of 4 has 1", "C#: facet 1 of 4 has 1", "C: facet 2 of 4 has 2", "C: facet 3 of 4 has 1"} {
		expect(t, facets[i].Succeed(), want+" of the 5 ranks")
	}
}
