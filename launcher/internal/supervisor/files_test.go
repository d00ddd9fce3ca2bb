package supervisor

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gompirun/gompi/launcher/internal/plan"
)

func TestAGuestProtectsWhatItsCommandNames(t *testing.T) {
	dir := t.TempDir()
	script := []string{"python", "run.py"}
	for _, c := range []struct {
		name, env string
		programs  []plan.Program
		want      string
	}{
		{"in the job's folder", "HOME=" + dir, []plan.Program{{Args: script}}, JobFolder("job") + "/run.py"},
		{"in a second program's directory", "HOME=/", []plan.Program{{Args: []string{"a"}}, {Args: script, Dir: "sub"}}, "sub/run.py"},
		{"on the path", "PATH=" + filepath.Join(dir, "bin"), []plan.Program{{Args: script}}, "bin/python"},
		{"gompirun", "HOME=/", []plan.Program{{Args: script}}, "gompirun"},
	} {
		job := &plan.Job{Name: "job", Files: plan.Files{Send: []string{"*"}}, Facets: []plan.Facet{{}, {Programs: c.programs}}}
		process := Process{Gompirun: filepath.Join(dir, "gompirun"), Dir: dir, Env: []string{c.env}}
		s := &site{Settings: Settings{Job: job, Facets: []int{1}}, Process: process, console: newConsole(os.Stdout, os.Stderr, nil)}
		if err := s.planFiles(); err != nil || !slices.Contains(s.files.protect, filepath.Join(dir, c.want)) {
			t.Errorf("%s: %s is not among %q (%v)", c.name, c.want, s.files.protect, err)
		}
	}
}
