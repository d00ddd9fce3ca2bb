package python

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gompirun/gompi/test/testkit"
)

var (
	scratch    string
	installing sync.Once
	installErr error
)

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "gompi-python"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

func source(path string) string { return filepath.Join(testkit.Root(), path) }

// installed returns a program of the virtual environment.
func installed(t testing.TB, program string) string {
	t.Helper()
	python, prebuilt := filepath.Join(testkit.NeedPeer(t, "python"), "bin", "python"), ""
	if !testkit.Full() {
		prebuilt = testkit.Installed(t)
	}
	installing.Do(func() {
		// The environment sees its base's PyTorch and Jupyter, and gets gompi only from the wheel.
		script := exec.Command("sh", "-ec", `
			"$0" -m pip wheel -q --no-index --no-build-isolation --no-deps -w . "$1"
			"$0" -m venv --system-site-packages --without-pip env
			env/bin/python -m pip install -q --no-index gompi-*-py3-none-linux_*.whl`, python, source("python"))
		script.Dir, script.Env = scratch, append(os.Environ(), "GOMPI_WHEEL_FROM="+prebuilt)
		if out, err := script.CombinedOutput(); err != nil {
			installErr = fmt.Errorf("installing the wheel: %w\n%s", err, out)
		}
	})
	if installErr != nil {
		t.Fatal(installErr)
	}
	return filepath.Join(scratch, "env", "bin", program)
}

// activated returns the settings of a shell in which the virtual environment is active.
func activated(t testing.TB) []string {
	return []string{
		"PATH=" + installed(t, "") + ":" + os.Getenv("PATH"), "PYTHONPATH=", "OMP_NUM_THREADS=1",
		"IPYTHONDIR=" + t.TempDir(), "JUPYTER_DATA_DIR=" + t.TempDir(), "MPLCONFIGDIR=" + filepath.Join(scratch, "matplotlib"),
	}
}

// run runs a program of the environment in dir, and returns its output and exit code.
func run(t *testing.T, dir, program string, args ...string) (string, int) {
	t.Helper()
	path := installed(t, program)
	ctx, cancel := context.WithTimeout(t.Context(), 8*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = dir, append(os.Environ(), activated(t)...), 10*time.Second
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

func wantOK(t *testing.T, ranks int, output string, code int) {
	t.Helper()
	if code != 0 || strings.Count("\n"+strings.ReplaceAll(output, "\n", "\n\n"), "\nok\n") != ranks {
		t.Fatalf("exit code %d, and want ok from %d ranks:\n%s", code, ranks, output)
	}
}

func wantAll(t testing.TB, output string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Errorf("there is no %q in:\n%s", text, output)
		}
	}
}

func read(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
