package host

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

func TestMain(m *testing.M) {
	name := os.Getenv("RANK_PROGRAM")
	if name == "" {
		os.Exit(m.Run())
	}
	if err := runRank(name); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

type job struct {
	program, flags string
	env            []string
	wrapper        []string
}

var transports = map[string]job{
	"shm":    {flags: "-n 2"},
	"ring":   {flags: "-n 2", env: []string{"DENY=process_vm_readv"}},
	"tcp":    {flags: "-n 2", env: []string{"GOMPI_TRANSPORT=tcp"}},
	"facets": {flags: "-facets 2 -n 1"},
}

func TestHost(t *testing.T) {
	// The ranks are built without the race detector, which would multiply their memory and start-up.
	gompirun, ranks := testkit.Build(t, "./cmd/gompirun"), filepath.Join(t.TempDir(), "ranks")
	if out, err := exec.Command("go", "test", "-c", "-o", ranks).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	runQuietly := func(t *testing.T, j job) {
		argv := append(append(append(j.wrapper, gompirun, "--timeout", "600"), strings.Fields(j.flags)...), ranks)
		process := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
		process.Env = append(append(os.Environ(), "RANK_PROGRAM="+j.program, "FLAG="+filepath.Join(t.TempDir(), "flag")), j.env...)
		if out, err := process.CombinedOutput(); err != nil || len(out) > 0 && !strings.Contains(j.flags, "-facets") {
			t.Errorf("%v\n%s", err, out)
		}
	}

	t.Run("256 ranks map rings only for the pairs that talk", func(t *testing.T) {
		runQuietly(t, job{program: "rings", flags: "-n 256"})
	})
	for call := range deniable {
		t.Run("without "+call, func(t *testing.T) {
			runQuietly(t, job{program: "exchange", flags: "-n 3", env: []string{"DENY=" + call}})
		})
	}
	t.Run("with a full /dev/shm", func(t *testing.T) {
		testkit.NeedRoot(t)
		const fill = `mount -t tmpfs -o size=4k none /dev/shm && head -c 4096 /dev/zero >/dev/shm/full && exec "$@"`
		runQuietly(t, job{program: "exchange", flags: "-n 3", wrapper: []string{"unshare", "--mount", "sh", "-c", fill, "sh"}})
	})
	for name, j := range transports {
		for _, j.program = range []string{"exchange", "flood", "overlap", "blocked", "steady", "lockstep"} {
			if name != "facets" || j.program == "exchange" || j.program == "flood" {
				t.Run(j.program+" over "+name, func(t *testing.T) { runQuietly(t, j) })
			}
		}
	}
}
