// Package gpukit lets tests run programs built with -tags cuda on a machine with
// no GPU. Its stand-in for NVIDIA's driver runs the real .cu kernels on the CPU,
// at about a GFLOP/s, and checks bounds, barriers and the ordering of streams. It
// says nothing about the PTX or about speed.
//
//	cmd := exec.Command(gpukit.Build(t, "./examples/gemm"), "-gpu", "on")
//	cmd.Env = append(os.Environ(), gpukit.StandIn{}.Env(t)...)
package gpukit

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

func toolkit(t testing.TB) string {
	t.Helper()
	targets, _ := filepath.Glob(filepath.Join(testkit.NeedPeer(t, "cuda"), "targets", "*-linux"))
	if len(targets) == 0 {
		testkit.Missing(t, "the headers of a CUDA toolkit (run .ci/install)")
	}
	return targets[0]
}

// Go runs the go command at the top of the checkout, set up as `make cuda` does.
func Go(t testing.TB, args ...string) {
	t.Helper()
	testkit.NeedProgram(t, "gcc", "gcc")
	cuda := toolkit(t)
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir = testkit.Root()
	cmd.Env = append(os.Environ(), "CGO_ENABLED=1",
		"CGO_CFLAGS=-O2 -I"+cuda+"/include", "CGO_LDFLAGS=-Wl,--as-needed -L"+cuda+"/lib/stubs")
	run(t, cmd)
}

func run(t testing.TB, cmd *exec.Cmd) {
	t.Helper()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, out)
	}
}

// Build compiles a main package with -tags cuda and returns the program's path.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), filepath.Base(pkg))
	Go(t, "build", "-tags", "cuda", "-o", program, pkg)
	return program
}

// StandIn describes the machine that the stand-in driver pretends to be.
type StandIn struct {
	Devices    int  // 1 by default; negative for a driver that sees none
	Memory     int  // bytes on each device, 256 MiB by default
	Capability int  // such as 86 for 8.6; 90 by default
	CuBLAS     bool // whether a stand-in for cuBLAS is installed too
	// Eager runs kernels as early as they may run, not as late, which exposes one that starts before its input arrives.
	Eager bool
	// Hidden makes the host fault when it touches device memory. It slows programs that have many allocations.
	Hidden bool
	// Kernels is the path of a .cu file, with the source of any PTX that the program loads itself.
	Kernels string
	// Log is a file in which all processes note their calls of the driver, for [Count].
	Log string
}

// Calls counts calls of the driver.
type Calls struct {
	Launches, Allocations, Uploads, Downloads, Waits int
	Imports                                          int // of another process's memory
}

// Count reads a [StandIn]'s Log.
func Count(t testing.TB, log string) Calls {
	t.Helper()
	letters, err := os.ReadFile(log)
	if err != nil {
		t.Fatal(err)
	}
	count := func(letter string) int { return bytes.Count(letters, []byte(letter)) }
	return Calls{count("L"), count("A"), count("U"), count("D"), count("W"), count("I")}
}

// Headers returns the folder of cuda.h.
func Headers(t testing.TB) string { return toolkit(t) + "/include" }

// Env returns the environment variables that put a program on the stand-in.
func (s StandIn) Env(t testing.TB) []string {
	t.Helper()
	path, gemm, kernels := libraries(t), "gompi", ""
	if s.Kernels != "" {
		kernels = filepath.Join(t.TempDir(), "kernels.so")
		run(t, exec.CommandContext(t.Context(), "g++", "-std=c++17", "-shared", "-fPIC", "-o", kernels, "-I"+Headers(t),
			"-include", filepath.Join(testkit.Root(), "test/gpukit/standin/user.h"), "-x", "c++", s.Kernels, "-x", "none", filepath.Join(path, "libcuda.so.1")))
	}
	if s.CuBLAS {
		path, gemm = path+":"+filepath.Join(path, "cublas"), "auto"
	}
	return []string{
		"LD_LIBRARY_PATH=" + path,
		"GOMPI_GPU_GEMM=" + gemm,
		fmt.Sprint("STANDIN_DEVICES=", max(0, cmp.Or(s.Devices, 1))),
		"STANDIN_KERNELS=" + kernels,
		"STANDIN_LOG=" + s.Log,
		fmt.Sprint("STANDIN_HIDDEN=", s.Hidden),
		fmt.Sprint("STANDIN_EAGER=", s.Eager),
		fmt.Sprint("STANDIN_MEMORY=", cmp.Or(s.Memory, 256<<20)),
		fmt.Sprint("STANDIN_CAPABILITY=", cmp.Or(s.Capability, 90)),
	}
}

// libraries returns the folder of the stand-in, which is built once for each version of its sources.
func libraries(t testing.TB) string {
	t.Helper()
	compiler, cuda := testkit.NeedProgram(t, "g++", "g++"), toolkit(t)
	sources, kernels := filepath.Join(testkit.Root(), "test/gpukit/standin"), filepath.Join(testkit.Root(), "gpu/internal/kernels")
	cache := filepath.Join(testkit.Root(), ".cache", "standin")
	folder := filepath.Join(cache, digest(t, sources+"/*", kernels+"/*.cu*"))
	if _, err := os.Stat(folder); err == nil {
		return folder
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		t.Fatal(err)
	}
	draft, err := os.MkdirTemp(cache, "draft")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(draft)
	if err := os.Mkdir(filepath.Join(draft, "cublas"), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{
		{"-o", "libcuda.so.1", "-Wl,-soname,libcuda.so.1", sources + "/driver.cpp", sources + "/block.cpp", sources + "/images.cpp", sources + "/user.cpp", "-ldl"},
		{"-o", "cublas/libcublas.so.13", sources + "/cublas.cpp", "libcuda.so.1"},
	} {
		// Fortified longjmp refuses to switch stacks. Alignment traps stand in for the GPU's.
		cmd := exec.CommandContext(t.Context(), compiler, append([]string{
			"-std=c++17", "-O2", "-shared", "-fPIC", "-Wl,-Bsymbolic", "-fno-semantic-interposition", "-U_FORTIFY_SOURCE", "-fno-strict-aliasing", "-fwrapv",
			"-fsanitize=alignment", "-fsanitize-undefined-trap-on-error", "-I" + cuda + "/include", "-I" + kernels,
		}, args...)...)
		cmd.Dir = draft
		run(t, cmd)
	}
	// Another test may have built the same thing meanwhile.
	if err := os.Rename(draft, folder); err != nil && !os.IsExist(err) {
		t.Fatal(err)
	}
	return folder
}

func digest(t testing.TB, patterns ...string) string {
	t.Helper()
	hash := sha256.New()
	for _, pattern := range patterns {
		files, _ := filepath.Glob(pattern)
		for _, file := range files {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			hash.Write(text)
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}
