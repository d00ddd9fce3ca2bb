package capi

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

const piOnTwo = "pi is 3.1415926536, from 2 ranks"

func fails(t *testing.T, argv []string, wanted ...string) string {
	t.Helper()
	out, code := execute(t, "", argv...)
	if expect(t, out, wanted...); code == 0 {
		t.Errorf("%v succeeded", argv)
	}
	return out
}

// A real MPI would run the ranks as jobs of one, or end the job.
func TestTheLibraryIsLoaded(t *testing.T) {
	script := write(t, "wrapper.sh", "#!/bin/sh\ncd / && echo $(echo started) && \"$@\"\n")
	static, opens := testkit.Build(t, "./test/capi/testdata/wrapper"), compile(t, []string{"cc", "-D_GNU_SOURCE", testdata("opens.c"), "-ldl"})
	for mpi, refusal := range map[*toolchain]string{&mpich5: "the real MPICH", &openMPI5: "gompi-is-not-loaded"} {
		t.Run(mpi.name, func(t *testing.T) {
			pi := mpi.build(t, "mpicc", source("examples/c/pi.c"))
			expect(t, gompirun(t, "-n 2", script, pi), "started", piOnTwo)
			expect(t, gompirun(t, "-n 2", static, pi), piOnTwo)
			expect(t, gompirun(t, "-n 2", opens, mpi.build(t, "mpicc", "-shared", "-fPIC", source("examples/c/pi.c"))), piOnTwo)

			shell := write(t, "remote", "#!/bin/sh\nexec env -i PATH=/usr/bin:/bin HOME=\"$PWD\" \"$2\"\n")
			argv := append([]string{"env", "GOMPI_SSH=" + shell, "GOMPI_NET=127.0.0.0/8"}, under(t, "-H localhost,other", pi)...)
			expect(t, succeed(t, t.TempDir(), argv...), piOnTwo)

			fails(t, under(t, "-n 2", "env", "-u", "LD_PRELOAD", "-u", "LD_LIBRARY_PATH", pi), refusal)
		})
	}
	t.Run("in place of one opened by its path", func(t *testing.T) {
		expect(t, gompirun(t, "-n 2", opens, testkit.NeedPeer(t, "mpich")+"/lib/libmpi_abi.so", "lookup"), "with the standard ABI on 2 ranks")
	})
	t.Run("in place of one opened by its bare name", func(t *testing.T) {
		out := gompirun(t, "-n 1 -x LD_LIBRARY_PATH="+testkit.NeedPeer(t, "openmpi")+"/lib", opens, "libmpi.so", "lookup")
		expect(t, out, "with the Open MPI ABI")
	})
	t.Run("and leaves dlopen its caller's rpath", func(t *testing.T) {
		module := own.build(t, "mpicc", "-shared", "-fPIC", source("examples/c/pi.c"))
		program := compile(t, []string{"cc", "-D_GNU_SOURCE", testdata("opens.c"), "-ldl", "-Wl,--enable-new-dtags,-rpath," + filepath.Dir(module)})
		expect(t, gompirun(t, "-n 2", program, filepath.Base(module)), piOnTwo)
	})
	t.Run("unless a process needs two MPIs", func(t *testing.T) {
		program := mpich5.build(t, "mpicc", source("examples/c/pi.c"), "-Wl,--no-as-needed", installed(t, "lib/libmpi.so.40"))
		fails(t, under(t, "-n 1", program), "needs libmpi.so.40", "needs libmpi.so.12", "the same MPI")
	})
}

func TestTheLibraryIsLoadedByHand(t *testing.T) {
	pi := mpich5.build(t, "mpicc", source("examples/c/pi.c"))
	expect(t, succeed(t, "", mpiexec(t, "-n", "2", "env", "LD_PRELOAD="+installed(t, "lib/libmpi.so.12"), pi)...), piOnTwo)
	shim, err := os.ReadFile(installed(t, "lib/libmpi.so.12"))
	if err != nil {
		t.Fatal(err)
	}
	fails(t, []string{"env", "LD_PRELOAD=" + write(t, "libmpi.so.12", string(shim)), pi}, "libgompi.so must lie beside")
}
