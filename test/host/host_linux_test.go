package host

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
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
	says           string // what its output must hold; by default it has none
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
		if out, err := process.CombinedOutput(); err != nil || !strings.Contains(string(out), j.says) ||
			len(out) > 0 && j.says == "" && !strings.Contains(j.flags, "-facets") {
			t.Errorf("%v\n%s", err, out)
		}
	}

	many, pause := "-n 48", "PAUSE=1s"
	if testkit.Full() {
		many, pause = "-n 256", "PAUSE=70s"
	}
	overTCP := transports["tcp"].env
	for name, j := range map[string]job{
		"shared memory grows with ranks, not pairs": {program: "alltoall", flags: many, env: []string{"GOMPI_STALL=0"}},
		"16 senders share one cap":                  {program: "funnel", flags: "-n 17", env: append(overTCP, "GOMPI_STALL=0")},
		"ranks killed while they write":             {program: "killed", flags: "-n 8", says: "the job goes on"},
		"a stopped neighbour":                       {program: "paused", flags: "-n 2", env: []string{pause, "GOMPI_STALL=200ms"}, says: "has been blocked"},
		"a stopped rank over TCP":                   {program: "paused", flags: "-n 2", env: append(overTCP, pause, "GOMPI_STALL=200ms"), says: "has been blocked"},
		"spawning within slots":                     {program: "spawn", flags: "-n 2 -H localhost:4"},
		"spawning across facets":                    {program: "spawn", flags: "-facets 2 -n 1"},
		"spawned ranks that spawn":                  {program: "generations", flags: "-n 1"},
	} {
		t.Run(name, func(t *testing.T) { runQuietly(t, j) })
	}
	t.Run("a client's death fails every receive from it", func(t *testing.T) {
		env := []string{"ADDRESS=" + filepath.Join(t.TempDir(), "address")}
		client := exec.CommandContext(t.Context(), ranks)
		client.Env = append(env, "RANK_PROGRAM=dying client")
		if err := client.Start(); err != nil {
			t.Fatal(err)
		}
		defer client.Wait() //nolint:errcheck // it kills itself
		runQuietly(t, job{program: "bereaved server", flags: "-n 4", env: env})
	})
	t.Run("three jobs connect", func(t *testing.T) {
		env := []string{"ADDRESS=" + filepath.Join(t.TempDir(), "address"), "TOTAL=5"}
		var jobs sync.WaitGroup
		for _, j := range []job{{program: "server", flags: "-n 2"}, {program: "client", flags: "-n 1"}, {program: "client", flags: "-facets 2 -n 1 -one-world"}} {
			j.env = env
			jobs.Go(func() { runQuietly(t, j) })
		}
		jobs.Wait()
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
