package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

// Installed returns a directory with bin/gompirun, and the C library in lib. Tests must not change it.
// The tests of all packages share it, so that the library is built once.
func Installed(t testing.TB) string {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the C library is for Linux")
	}
	NeedProgram(t, "cc", "build-essential")
	if out, err := install(); err != nil {
		t.Fatalf("building the C library: %v\n%s", err, out)
	}
	return installed
}

var installed = filepath.Join(Root(), ".cache", "installed")

var install = sync.OnceValues(func() ([]byte, error) {
	if err := os.MkdirAll(installed, 0o755); err != nil {
		return nil, err
	}
	script := exec.Command("flock", installed, "sh", "-c", `make libmpi LIBDIR="$0/lib" && CGO_ENABLED=0 go build -o "$0/bin/" ./cmd/gompirun`, installed)
	script.Dir = Root()
	return script.CombinedOutput()
})
