package wan

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// gompirun runs on this host, outside any lab.
func gompirun(t *testing.T, args ...string) (output string, code int) {
	t.Helper()
	if err := build(); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), program("gompirun"), args...)
	out, _ := cmd.CombinedOutput()
	return string(out), cmd.ProcessState.ExitCode()
}

func TestKeygenAndCheckOnOneHost(t *testing.T) {
	t.Parallel()
	key, _ := gompirun(t, "keygen")
	if other, code := gompirun(t, "keygen"); code != 0 || other == key {
		t.Fatalf("keygen exited with %d, or repeats itself", code)
	}
	dir := t.TempDir()
	for name, content := range map[string]string{"job.key": key, "job.yaml": "key_file: job.key\nrun: ./absent\nfacets: [{name: x}, {name: z}]\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	output, code := gompirun(t, "check", filepath.Join(dir, "job.yaml"), "-time", "100ms")
	if code != 0 || strings.Count(output, "Mbit/s") != 2 || strings.Contains(output, strings.TrimSpace(key)) {
		t.Errorf("check exited with %d:\n%s", code, output)
	}
}

func TestMistakesInCommandsAreNamed(t *testing.T) {
	t.Parallel()
	for command, cause := range map[string]string{
		"keygen now":                   `unexpected argument "now"`,
		"relay -port 1":                "not defined: -port",
		"relay -listen 127.0.0.1":      "missing port",
		"check":                        "an argument is missing",
		"check absent.yaml":            "absent.yaml",
		"check absent.yaml -time soon": `invalid value "soon"`,
	} {
		if output, code := gompirun(t, strings.Fields(command)...); code == 0 || !strings.Contains(output, cause) {
			t.Errorf("gompirun %s exited with %d:\n%s", command, code, output)
		}
	}
}
