package capi

import (
	"strings"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

func TestTheLibraryIsAGoodGuest(t *testing.T) {
	program := own.build(t, "mpicc", "-g", testdata("guest.c"), "-pthread")
	for _, name := range []string{"no signal", "signals go to the program's threads", "greedy handler", "own fault handler"} {
		t.Run(name, func(t *testing.T) { expect(t, gompirun(t, "-n 2", program, name), "passed") })
	}
	t.Run("fork", func(t *testing.T) {
		expect(t, gompirun(t, "-n 2", program, "fork"), "a child knows its rank", "a forked child of a rank has called MPI", "passed")
	})
	t.Run("wild buffer", func(t *testing.T) {
		if out := fails(t, under(t, "-n 2", program, "wild buffer"), "SIGSEGV"); strings.Contains(out, "goroutine") {
			t.Errorf("the output has Go's stacks:\n%s", out)
		}
	})
	t.Run("address space", func(t *testing.T) {
		limited := func(kB string) []string {
			return under(t, "-n 1", "sh", "-c", "ulimit -v "+kB+`; exec "$0" "800 MiB"`, program)
		}
		expect(t, succeed(t, "", limited("2300000")...), "passed")
		fails(t, limited("1000000"), "ulimit -v")
	})
	t.Run("valgrind", func(t *testing.T) {
		if !testkit.Full() {
			t.Skip("only in a full run")
		}
		valgrind := []string{
			testkit.NeedProgram(t, "valgrind", "valgrind"), "-q", "--error-exitcode=9", "--leak-check=full",
			"--suppressions=" + installed(t, "lib/valgrind.supp"), program,
		}
		expect(t, gompirun(t, "-n 2", append(valgrind, "clean")...), "passed")
		fails(t, under(t, "-n 1", append(valgrind, "overrun")...), "Invalid write", "guest.c")
	})
}
