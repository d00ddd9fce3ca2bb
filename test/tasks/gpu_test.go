package tasks

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gompirun/gompi/test/gpukit"
)

func TestSmallProductsShareLaunches(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "calls")
	job := exec.CommandContext(t.Context(), program(t, "gompirun"), "-n", "2", gpukit.Build(t, "./test/bench/tasks/products"), "-n", "4")
	job.Env = append(os.Environ(), gpukit.StandIn{Log: log}.Env(t)...)
	if out, err := job.CombinedOutput(); err != nil || !strings.Contains(string(out), "10000 right products") {
		t.Fatalf("%v\n%s", err, out)
	}
	calls := gpukit.Count(t, log)
	if t.Logf("%+v", calls); calls.Launches == 0 || calls.Launches+calls.Allocations >= 500 {
		t.Error("want under 5% as many launches and allocations as products")
	}
}
