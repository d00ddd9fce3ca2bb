package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gompirun/gompi/internal/preload"
)

// Binary is what a program's file says about it.
type Binary = preload.Binary

func locate(q Locate) Located {
	if rest, ok := strings.CutPrefix(q.Dir, "~"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return Located{Problem: fmt.Sprintf("cannot work in %s: %v", q.Dir, err)}
		}
		q.Dir = filepath.Join(home, rest)
	}
	found := Located{Dir: q.Dir}
	if info, err := os.Stat(q.Dir); err != nil || !info.IsDir() {
		if !q.AnyDir {
			return Located{Problem: fmt.Sprintf("there is no directory %s to work in", q.Dir)}
		}
		found.Dir, _ = os.Getwd()
	}
	search := os.Getenv("PATH")
	for _, setting := range q.Env {
		if value, ok := strings.CutPrefix(setting, "PATH="); ok {
			search = value
		}
	}
	found.Path, found.Problem = Find(q.Program, found.Dir, search)
	if found.Path != "" {
		found.Binary = preload.Inspect(found.Path)
	}
	return found
}

// Find looks for a program as mpirun does: along search, then in dir. Both results are empty if it is absent.
func Find(program, dir, search string) (path, problem string) {
	places := []string{dir}
	if !strings.Contains(program, "/") {
		places = append(filepath.SplitList(search), dir)
	}
	for _, place := range places {
		path := program
		for _, base := range []string{place, dir} {
			if !filepath.IsAbs(path) {
				path = filepath.Join(base, path)
			}
		}
		switch info, err := os.Stat(path); {
		case err != nil:
		case info.IsDir():
			problem = path + " is a directory, not a program"
		case unix.Access(path, unix.X_OK) != nil:
			problem = path + " is not executable: chmod +x it"
		default:
			return path, ""
		}
	}
	return "", problem
}
