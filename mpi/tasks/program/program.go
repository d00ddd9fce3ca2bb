package program

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gompirun/gompi/mpi/tasks"
)

// Command is what a rank is willing to run.
type Command struct {
	// Path is looked for along PATH if it has no slash, and else from the rank's working directory.
	Path string
	// Args come before those of each call.
	Args []string
	// Env has NAME=VALUE settings to add to the rank's environment.
	Env []string
	// Dir is where the program runs. If it is empty, each call gets a fresh folder.
	// Only then can calls have Inputs and Outputs.
	Dir string
}

// Call is what differs from one run of a command to the next.
type Call struct {
	Args []string
	// Stdin, if set, is the standard input of the first rank.
	Stdin tasks.File
	// Inputs are put in the program's folder on each host, under these relative paths.
	Inputs map[string]tasks.File
	// Outputs are the relative paths of the files and folders to keep from the first rank's host.
	Outputs []string
}

// Result is what a program has left.
type Result struct {
	// Stdout and Stderr have the output of each rank in turn.
	Stdout, Stderr Output
	// Outputs has an entry for each of the call's.
	Outputs map[string]tasks.File
}

// Register names a task that runs the program at path, with args before those of each call.
func Register(name, path string, args ...string) *tasks.Func[Call, Result] {
	return tasks.Register(name, Command{Path: path, Args: args}.Run)
}

// Run runs the command from within a task, and waits for it. All ranks of a parallel task call
// it, and their processes form one MPI job, so they must be in one facet. Only rank 0 gets the Result.
//
// It fails if any process does, and then still returns their output. The processes, and those that
// they start, are ended when the task is cancelled or its rank dies.
func (c Command) Run(t *tasks.Task, call Call) (Result, error) {
	result, err := c.run(t, call)
	if err != nil {
		return result, fmt.Errorf("%s: %w", c.Path, err)
	}
	return result, nil
}

func (c Command) run(t *tasks.Task, call Call) (result Result, err error) {
	if err := c.check(call); err != nil {
		return result, err
	}
	team, err := newTeam(t)
	if err != nil {
		return result, err
	}
	defer team.free()
	scratch, err := newScratch(t)
	if err := team.agree(err); err != nil {
		return result, err
	}
	p := &process{team: team, command: c, args: slices.Concat(c.Args, call.Args), dir: c.Dir, scratch: scratch}
	if c.Dir == "" {
		if p.dir, err = team.shareDir(scratch, call.Inputs); err != nil {
			return result, err
		}
	}
	if team.rank == 0 {
		p.stdin = call.Stdin
	}
	failure := team.agree(p.run())
	if result.Stdout, err = team.gatherOutput(filepath.Join(scratch, stdoutName)); err == nil {
		result.Stderr, err = team.gatherOutput(filepath.Join(scratch, stderrName))
	}
	if err != nil {
		return result, cmp.Or(failure, err)
	}
	if failure != nil { // any rank's error may be the one that reaches the future
		excerpts, _ := exchange(team, team.steady, cmp.Or(result.Stderr, result.Stdout).excerpt())
		return result, fmt.Errorf("%w%s", failure, strings.Join(excerpts, ""))
	}
	if team.rank == 0 {
		result.Outputs, err = collect(t, p.dir, call.Outputs)
	}
	return result, team.agree(err)
}

func (c Command) check(call Call) error {
	if c.Dir != "" && len(call.Inputs)+len(call.Outputs) > 0 {
		return errors.New("a call with Inputs or Outputs needs a folder of its own: leave the command's Dir empty")
	}
	for _, name := range slices.AppendSeq(slices.Clone(call.Outputs), maps.Keys(call.Inputs)) {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("%q is outside the program's folder: give a relative path that has no .. in it", name)
		}
	}
	return nil
}

func newScratch(t *tasks.Task) (string, error) {
	dir, err := t.Dir()
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(dir, "program-")
}

// collect does not follow a link out of dir, since another site may have chosen the names.
func collect(t *tasks.Task, dir string, names []string) (map[string]tasks.File, error) {
	folder, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	files := map[string]tasks.File{}
	for _, name := range names {
		if _, err = folder.Stat(name); errors.Is(err, os.ErrNotExist) {
			return nil, fmt.Errorf("it succeeded, but left no %s in its folder", name)
		} else if err == nil {
			files[name], err = tasks.NewFile(t, filepath.Join(dir, name))
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
