//go:build linux && amd64 && !noasm

package blas

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

func run(t *testing.T, env []string, program string, args ...string) []byte {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env = append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, out)
	}
	return out
}

// emulate runs the tests of both packages under QEMU, and checks which kernel is the first there.
func emulate(t *testing.T, goarch, emulator, kernel string) {
	qemu := testkit.NeedProgram(t, emulator, "qemu-user-static")
	for _, pkg := range []string{".", "./internal/kernel"} {
		program := filepath.Join(t.TempDir(), "test")
		run(t, []string{"GOARCH=" + goarch, "CGO_ENABLED=0"}, "go", "test", "-c", "-vet=off", "-o", program, pkg)
		if out := run(t, []string{"GOMPI_TEST="}, qemu, program, "-test.v"); !bytes.Contains(out, []byte("/"+kernel+"/float32")) {
			t.Errorf("%s did not test the %s kernel:\n%s", pkg, kernel, out)
		}
	}
}

func TestNEON(t *testing.T) { emulate(t, "arm64", "qemu-aarch64-static", "neon") }

func TestBigEndian(t *testing.T) {
	if !testkit.Full() {
		t.Skip("runs in make test-full")
	}
	emulate(t, "s390x", "qemu-s390x-static", "portable")
}

func TestGeneratedFilesAreCurrent(t *testing.T) {
	if !testkit.Full() {
		t.Skip("builds avo; runs in make test-full")
	}
	dir := t.TempDir()
	run(t, nil, "go", "run", "-C", "internal/gen", ".", dir)
	for _, name := range []string{"generated_amd64.go", "generated_amd64.s", "generated_arm64.go", "generated_arm64.s"} {
		want, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := os.ReadFile(filepath.Join("internal/kernel", name)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is out of date (%v): run go generate ./blas/...", name, err)
		}
	}
}
