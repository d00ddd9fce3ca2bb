package capi

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

func TestWhatIsParticularToGompi(t *testing.T) {
	program := conda(t, "cc", source("test/capi/testdata/particular.c"))
	for _, c := range []struct {
		name, layout string
		code         int
		want         string
	}{
		{"facets", twoFacets, 0, "passed on 4 ranks"},
		{"survive", "-n 3", 0, "passed on 2 ranks"},
		{"signals", "-n 2", 0, "passed on 2 ranks"},
		{"forks", "-n 2", 0, "a forked child of a rank has called MPI"},
		{"untyped", "-n 2", 0, "passed on 2 ranks"},
		{"mismatch", "-n 2", 1, "ranks disagree"},
		{"unsupported", "-n 2", 1, "MPIX_Stream_progress: unsupported operation"},
		{"fatal", "-n 2", 1, "MPI_Send on world (peer 9, tag 5): invalid rank"},
		{"abort", "-n 2", 42, "last words"},
		{"streams", "-n 1", 42, "buffered words"},
		{"abort before Init", "-n 1", 1, "code 256"},
		{"early", "-n 1", 1, "MPI_Barrier: MPI_Init has not been called"},
		{"late", "-n 1", 1, "MPI_Barrier: MPI_Finalize has already been called"},
	} {
		t.Run(c.name, func(t *testing.T) {
			out, code := execute(t, "", under(t, c.layout, program, c.name)...)
			if expect(t, out, c.want); code != c.code {
				t.Errorf("exit code %d, want %d:\n%s", code, c.code, out)
			}
		})
	}
	t.Run("appnum", func(t *testing.T) {
		expect(t, gompirun(t, "-n 1", program, "appnum", ":", "-n", "1", program, "appnum"), "passed on 2 ranks")
	})
	t.Run("optional", func(t *testing.T) {
		job := fmt.Sprintf("run: [%s, optional]\nfacets:\n  - {name: a, np: 1}\n  - {name: b, np: 1, optional: true}\n", program)
		expect(t, gompirun(t, "-facets", write(t, "job.yaml", job)), "passed on 1 ranks")
	})
}

func TestTheLibraryIsLoaded(t *testing.T) {
	suite := conda(t, "cc", suiteArgs(t)...)
	t.Run("under a script", func(t *testing.T) {
		script := write(t, "wrapper.sh", "#!/bin/sh\ncd / && echo $(echo started) && \"$@\"\n")
		expect(t, gompirun(t, "-n 2", script, suite), "started", "library: gompi", "passed on 2 ranks")
	})
	t.Run("on another host", func(t *testing.T) {
		shell := write(t, "remote", "#!/bin/sh\nexec env -i PATH=/usr/bin:/bin HOME=\"$PWD\" \"$2\"\n")
		argv := append([]string{"env", "GOMPI_SSH=" + shell, "GOMPI_NET=127.0.0.0/8"}, under(t, "-H localhost,other", suite)...)
		expect(t, succeed(t, t.TempDir(), argv...), "library: gompi", "passed on 2 ranks")
	})
	t.Run("or the job ends", func(t *testing.T) {
		out, code := execute(t, "", under(t, "-n 2", "env", "-u", "LD_PRELOAD", "-u", "LD_LIBRARY_PATH", suite)...)
		if expect(t, out, "the real MPICH"); code == 0 {
			t.Error("the job succeeded")
		}
	})
	t.Run("by hand, without its core", func(t *testing.T) {
		install(t)
		shim, err := os.ReadFile(filepath.Join(prefix, "lib/libmpi.so.12"))
		if err != nil {
			t.Fatal(err)
		}
		out, _ := execute(t, "", "env", "LD_PRELOAD="+write(t, "libmpi.so.12", string(shim)), suite)
		expect(t, out, "libgompi.so must lie beside")
	})
	t.Run("by hand, under MPICH's launcher", func(t *testing.T) {
		install(t)
		mpiexec := filepath.Join(testkit.NeedPeer(t, "mpich"), "bin/mpiexec")
		out := succeed(t, "", mpiexec, "-iface", "lo", "-n", "2", "env", "LD_PRELOAD="+filepath.Join(prefix, "lib/libmpi.so.12"), suite)
		expect(t, out, "library: gompi", "passed on 2 ranks")
	})
}

