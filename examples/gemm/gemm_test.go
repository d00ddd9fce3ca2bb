package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/gompirun/gompi/blas"
	"github.com/gompirun/gompi/test/gpukit"
	"github.com/gompirun/gompi/test/testkit"
)

// programs runs gemm under gompirun, in a directory of its own.
type programs struct {
	gompirun, gemm, dir string
	env                 []string
}

func TestGemm(t *testing.T) {
	p := programs{gompirun: testkit.Build(t, "./cmd/gompirun"), gemm: testkit.Build(t, "./examples/gemm")}
	for name, test := range map[string]func(programs, *testing.T){
		"MatchesNumPy":       programs.matchesNumPy,
		"KindsOfFile":        programs.kindsOfFile,
		"VectorsAndArchives": programs.vectorsAndArchives,
		"SplitK":             programs.splitK,
		"BadInput":           programs.badInput,
		"GivenWeights":       programs.givenWeights,
		"SlowRankGetsLess":   programs.slowRankGetsLess,
		"Terminal":           programs.terminal,
		"GPUAndCPUTogether":  programs.gpuAndCPUTogether,
	} {
		t.Run(name, func(t *testing.T) {
			p.dir = t.TempDir()
			test(p, t)
		})
	}
}

// command takes gompirun's arguments, in which GEMM stands for the program.
func (p programs) command(t *testing.T, args string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), p.gompirun, strings.Fields(strings.ReplaceAll(args, "GEMM", p.gemm))...)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), p.env...)
	return cmd
}

func (p programs) report(t *testing.T, args string) (r report) {
	t.Helper()
	cmd, stderr := p.command(t, args), &bytes.Buffer{}
	cmd.Stderr = stderr
	out, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(out, &r)
	}
	if err != nil {
		t.Fatalf("gompirun %s: %v\n%s%s", args, err, out, stderr)
	}
	return r
}

func (p programs) write(t *testing.T, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(p.dir, name), []byte(strings.ReplaceAll(content, "GEMM", p.gemm)), 0o700); err != nil {
		t.Fatal(err)
	}
}

func (p programs) numpy(t *testing.T, script string) {
	t.Helper()
	for _, python := range []string{"/usr/bin/python3", "python3"} {
		if exec.Command(python, "-c", "import numpy").Run() != nil {
			continue
		}
		cmd := exec.CommandContext(t.Context(), python, "-c", "import numpy as np\nrandom = np.random.default_rng(1).standard_normal\n"+script)
		cmd.Dir = p.dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("NumPy: %v\n%s", err, out)
		}
		return
	}
	testkit.Missing(t, "NumPy (Debian package python3-numpy)")
}

func (p programs) matchesNumPy(t *testing.T) {
	p.numpy(t, `
a, b = random((1000, 777)), random((777, 1301))
np.save("A.npy", a); np.save("B.npy", b); np.save("want.npy", a @ b)`)
	// The other facets run where there are no files.
	p.write(t, "elsewhere", "#!/bin/sh\ncd / && exec GEMM")
	p.write(t, "job.yaml", `
run: ./elsewhere
facets:
  - {name: a, np: 4, run: GEMM -a A.npy -b B.npy -o C3.npy -json}
  - {name: b, np: 6}
  - {name: c, np: 6}
  - {name: d, np: 4}
`)
	const files = " GEMM -a A.npy -b B.npy -json -o "
	for i, args := range []string{"-n 1" + files + "C0.npy", "-facets 2 -n 2" + files + "C1.npy", "-facets 3 -n 1" + files + "C2.npy", "-facets job.yaml"} {
		r := p.report(t, args)
		if r.Seconds <= 0 || r.GFLOPS <= 0 || r.Residual == nil || *r.Residual > 1e-14 || (r.WANBytes > 0) != (i > 0) {
			t.Errorf("%s reports %+v", args, r)
		}
	}
	p.numpy(t, `
for i in range(4):
    np.testing.assert_allclose(np.load(f"C{i}.npy"), np.load("want.npy"), rtol=0, atol=1e-11)`)
}

func (p programs) kindsOfFile(t *testing.T) {
	p.numpy(t, `
a, b = random((130, 77)), random((77, 201))
with_nan = a.copy(); with_nan[3, 4] = np.nan
tall = np.asfortranarray(random((9000, 77)))
for i, pair in enumerate([(np.asfortranarray(a), b.astype(">f8")), (a.astype("f4"), np.asfortranarray(b.astype(">f4"))),
                          (a.astype("f4"), b), (a[:, :0], b[:0]), (a[:0], b), (with_nan, b), (tall, b[:, :5])]):
    np.save(f"A{i}.npy", pair[0])
    with open(f"B{i}.npy", "wb") as f:
        np.lib.format.write_array(f, pair[1], version=(2, 0))`)
	for i := range 7 {
		p.report(t, fmt.Sprintf("-n 4 GEMM -a A%d.npy -b B%[1]d.npy -o C%[1]d.npy -json -weights equal -check=%t", i, i != 5))
	}
	p.numpy(t, `
for i in range(7):
    a, b, c = (np.load(f"{name}{i}.npy") for name in "ABC")
    want = a @ b
    assert (c.dtype, c.shape) == (want.dtype, want.shape), i
    np.testing.assert_allclose(c, want, rtol=0, atol=1000 * np.finfo(c.dtype).eps)`)
}

func (p programs) vectorsAndArchives(t *testing.T) {
	p.numpy(t, `
np.savez_compressed("all.npz", m=(99 * random((7, 7))).astype("i2"), v=random(7).astype("f2"))
np.save("long.npy", np.eye(7, dtype=bool)); open("long.npy", "ab").write(b"12345")`)
	p.report(t, "-n 2 GEMM -weights equal -json -a all.npz:m -b all.npz:v -o mv.npy")
	p.report(t, "-n 2 GEMM -weights equal -json -a all.npz:v -b all.npz:m -o vm.npy")
	p.numpy(t, `
m, v = (np.load("all.npz")[name].astype(float) for name in "mv")
for name, want in ("mv", m @ v), ("vm", v @ m):
    got = np.load(name + ".npy")
    assert got.shape == (7,) and np.allclose(got, want), name`)
	if out, err := p.command(t, "-n 2 GEMM -weights equal -a long.npy -b all.npz:m").CombinedOutput(); err != nil || bytes.Count(out, []byte("5 bytes after")) != 1 {
		t.Errorf("want one warning of the surplus: %v\n%s", err, out)
	}
}

func (p programs) splitK(t *testing.T) {
	const thin = "-facets 2 -n 2 GEMM -weights equal -m 40 -n 40 -k 20000"
	if out, err := p.command(t, thin).CombinedOutput(); err != nil || bytes.Count(out, []byte("-split-k would send 13 KiB")) != 1 {
		t.Errorf("want the option suggested once: %v\n%s", err, out)
	}
	if r := p.report(t, thin+" -json -split-k -links 1,10 -type float32"); r.WANBytes > 20_000 || r.Residual == nil || r.Ranks[3].Share < 0.2 {
		t.Errorf("with -split-k: %+v", r)
	}
}

func (p programs) badInput(t *testing.T) {
	p.numpy(t, `
a = random((40, 40))
np.save("A.npy", a); np.save("wide.npy", a[:7]); np.save("complex.npy", a * 1j)
open("cut.npy", "wb").write(open("A.npy", "rb").read()[:-9])
a[5, 6] = np.inf; np.save("inf.npy", a)`)
	p.write(t, "C.npy", "old")
	before, _ := os.ReadDir(p.dir)
	for args, want := range map[string]string{
		"-a A.npy -b wide.npy":      "wide.npy, which is 7×40",
		"-a cut.npy -b A.npy":       "cut.npy: it is cut off",
		"-a A.npy -b complex.npy":   "imaginary parts",
		"-a A.npy -b none.npy":      "none.npy: no such file",
		"-a inf.npy -b A.npy":       "row 5 of A holds NaN or infinity",
		"-a A.npy":                  "-a and -b go together",
		"-a A.npy -b A.npy -n 9":    "-n is for random matrices",
		"-n 8 -o none/C.npy":        "cannot write none/C.npy",
		"-n 8 -split-k -links 1":    "-links has 1 number",
		"-n 0":                      "at least 1",
		"-n 9000000 -weights equal": "use more hosts",
		"-n 8 -weights 1,2,3":       "4 ranks in 2 facets",
		"-n 8 -weights 1,0":         "not a positive number",
		"-n 8 -gpu on":              "built without CUDA",
		"-n 8 -gpu maybe":           "auto, on, off",
		"512":                       "unexpected argument",
	} {
		out, err := p.command(t, "-facets 2 -n 2 GEMM -o C.npy "+args).CombinedOutput()
		if err == nil || strings.Count(string(out), want) != 1 {
			t.Errorf("%s: want a failure that says %q once, got %v\n%s", args, want, err, out)
		}
		after, _ := os.ReadDir(p.dir)
		if content, _ := os.ReadFile(filepath.Join(p.dir, "C.npy")); string(content) != "old" || len(after) != len(before) {
			t.Errorf("%s: left %v", args, after)
		}
	}
}

func (p programs) givenWeights(t *testing.T) {
	for weights, want := range map[string][]float64{"3,1": {3, 3, 1, 1}, "1,3,2,2": {1, 3, 2, 2}, "equal": {2, 2, 2, 2}} {
		r := p.report(t, "-facets 2 -n 2 GEMM -n 256 -block 8 -type float32 -json -weights "+weights)
		for rank, w := range r.Ranks {
			if math.Abs(w.Share-want[rank]/8) > 0.02 {
				t.Errorf("-weights %s: %+v", weights, r.Ranks)
			}
		}
	}
}

func (p programs) slowRankGetsLess(t *testing.T) {
	if runtime.GOARCH != "amd64" || blas.Kernel() == "portable" {
		t.Skip("needs a vector kernel that can be turned off")
	}
	p.write(t, "uneven", "#!/bin/sh\n[ $PMI_RANK = 1 ] && export GODEBUG=cpu.all=off\nexec GEMM -n 512 -json")
	// The portable kernel is some twenty times slower, which is more than a busy machine can hide.
	if r := p.report(t, "-n 2 ./uneven"); r.Ranks[1].Share >= r.Ranks[0].Share {
		t.Errorf("the shares are %+v", r.Ranks)
	}
}

func (p programs) terminal(t *testing.T) {
	const args = "-facets 2 -n 1 GEMM -n 600 -weights equal"
	cmd := p.command(t, args)
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	shown, _ := io.ReadAll(terminal) // ends with EIO
	piped, err := p.command(t, args).CombinedOutput()
	if err := errors.Join(err, cmd.Wait()); err != nil || !bytes.Contains(shown, []byte("█ 100%")) || bytes.Contains(piped, []byte("█")) {
		t.Errorf("want a progress bar on the terminal only: %v\n%s\n%s", err, shown, piped)
	}
	if !bytes.Contains(piped, []byte("GFLOP/s")) || !bytes.Contains(piped, []byte("verified")) {
		t.Errorf("want a speed and a verdict:\n%s", piped)
	}
}

func (p programs) gpuAndCPUTogether(t *testing.T) {
	p.gemm, p.env = gpukit.Build(t, "./examples/gemm"), gpukit.StandIn{}.Env(t)
	onGPU := func(w worker) bool { return strings.HasPrefix(w.Device, "GPU") }
	for _, flags := range []string{"-weights 2,1 -block 48", "-weights equal -type float32", "-weights measured"} {
		p.write(t, "job.yaml", `
facets:
  - {name: cloud, np: 1, run: "GEMM -gpu auto -m 150 -n 170 -k 1100 -json `+flags+`"}
  - {name: campus, np: 2, run: GEMM -gpu off}
`)
		r := p.report(t, "-facets job.yaml")
		if r.Residual == nil || !onGPU(r.Ranks[0]) || onGPU(r.Ranks[1]) || flags != "-weights measured" && r.Ranks[0].Share < 0.2 {
			t.Errorf("%s: %+v", flags, r)
		}
	}

	p.env = gpukit.StandIn{Capability: 75}.Env(t)
	if r := p.report(t, "-n 2 GEMM -m 40 -n 30 -k 900 -split-k -weights equal -json"); r.Residual == nil || !onGPU(r.Ranks[1]) {
		t.Errorf("with -split-k on a T4: %+v", r)
	}
	p.env = gpukit.StandIn{Capability: 61}.Env(t)
	if out, err := p.command(t, "-n 1 GEMM -n 100").CombinedOutput(); err != nil || !bytes.Contains(out, []byte("compute capability 6.1")) {
		t.Errorf("want to hear why an old card is unused: %v\n%s", err, out)
	}
	p.env = gpukit.StandIn{Devices: -1}.Env(t)
	if r := p.report(t, "-n 1 GEMM -n 100 -json"); onGPU(r.Ranks[0]) {
		t.Errorf("with no GPU: %+v", r)
	}
	if out, err := p.command(t, "-n 1 GEMM -n 100 -gpu on").CombinedOutput(); err == nil || !bytes.Contains(out, []byte("-gpu on")) {
		t.Errorf("-gpu on with no GPU: %v\n%s", err, out)
	}
}
