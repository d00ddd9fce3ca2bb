package capi

import (
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

func TestSeededDatatypesAndViewsGiveMPICHsBytes(t *testing.T) {
	seeds := "60"
	if testkit.Full() {
		seeds = "1000"
	}
	program := []string{conda(t, "cc", source("test/capi/testdata/seeded.c")), filepath.Join(t.TempDir(), "file"), "0", seeds}
	digests := func(out string) []string { return regexp.MustCompile(`(?m)^(type|view) .*`).FindAllString(out, -1) }
	mpiexec := []string{filepath.Join(testkit.NeedPeer(t, "mpich"), "bin/mpiexec"), "-iface", "lo", "-n", "2"}
	want := digests(succeed(t, "", slices.Concat(mpiexec, program)...))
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
