package capi

import (
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

func TestSeededDatatypesViewsAndAccessesGiveMPICHsBytes(t *testing.T) {
	seeds := "60"
	if testkit.Full() {
		seeds = "1000"
	}
	program := []string{mpich5.build(t, "mpicc", testdata("seeded.c")), filepath.Join(t.TempDir(), "file"), "0", seeds}
	digests := func(out string) []string {
		return regexp.MustCompile(`(?m)^(type|view|window) .*`).FindAllString(out, -1)
	}
	want := digests(succeed(t, "", slices.Concat(mpiexec(t, "-n", "2"), program)...))
	for _, layout := range []string{"-n 2", "-facets 2 -n 1 -one-world"} {
		got := digests(gompirun(t, layout, program...))
		if len(got) != len(want) || len(got) == 0 {
			t.Fatalf("%s: %d digests, and MPICH gave %d", layout, len(got), len(want))
		}
		for i := range got {
			if got[i] != want[i] {
				t.Errorf("%s: got %q, and MPICH gave %q", layout, got[i], want[i])
			}
		}
	}
}
