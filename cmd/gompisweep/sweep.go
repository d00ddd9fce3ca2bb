package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gompirun/gompi/mpi/tasks"
	"github.com/gompirun/gompi/mpi/tasks/program"
)

// sweep is the command line, which every rank has its own of.
type sweep struct {
	table, results  string
	command         []string
	inputs, outputs []string
	decimalComma    string
	ranks, retries  int
	timeLimit       time.Duration

	task   *tasks.Func[rowCall, program.Result]
	failed int
}

// rowCall is all that crosses to the rank that runs a row, and what the journal knows the row by.
type rowCall struct {
	Values map[string]string
	Inputs map[string]tasks.File
	// These only make a changed sweep run afresh. A rank obeys its own command line.
	Command, Outputs []string
}

func (s *sweep) check() error {
	switch s.decimalComma = strings.ToLower(s.decimalComma); {
	case s.ranks < 1 || s.retries < 0 || s.timeLimit < 0:
		return errors.New("-ranks must be at least 1, and -retries and -time-limit cannot be negative")
	case !slices.Contains([]string{"", "point", "keep"}, s.decimalComma):
		return fmt.Errorf("-decimal-comma is %q: it takes point or keep", s.decimalComma)
	case strings.HasPrefix(s.command[0], "-"):
		return fmt.Errorf("%s is not a command: put gompisweep's flags before the table", s.command[0])
	}
	return nil
}

func (s *sweep) runRow(t *tasks.Task, row rowCall) (program.Result, error) {
	words := expand(s.command, row.Values)
	command := program.Command{Path: words[0], Args: words[1:]}
	if len(s.inputs)+len(s.outputs) == 0 {
		command.Dir = "."
	}
	var allowed []string
	for _, path := range expand(s.inputs, row.Values) {
		allowed = append(allowed, inputName(path))
	}
	for name := range row.Inputs {
		if !slices.Contains(allowed, name) {
			return program.Result{}, fmt.Errorf("this site's gompisweep has no -input %s: give every site the same flags", name)
		}
	}
	return command.Run(t, program.Call{Inputs: row.Inputs, Outputs: expand(s.outputs, row.Values)})
}

// inputName is where an input lies in the command's folder.
func inputName(path string) string {
	if filepath.IsLocal(path) {
		return filepath.Clean(path)
	}
	return filepath.Base(path)
}

func (s *sweep) drive(t *tasks.Task, table *table) error {
	for _, warning := range table.warnings() {
		fmt.Fprintf(os.Stderr, "gompisweep: warning: %s: %s\n", s.table, warning)
	}
	calls, err := s.calls(t, table)
	if err != nil {
		return err
	}
	opts := []tasks.CallOption{tasks.Ranks(s.ranks), tasks.Retries(s.retries)}
	if s.timeLimit > 0 {
		opts = append(opts, tasks.TimeLimit(s.timeLimit))
	}
	futures := tasks.Map(t, s.task, calls, opts...)
	out := csv.NewWriter(os.Stdout)
	_ = out.Write(append(table.header, "outcome", "output")) // Error reports it
	for i, row := range table.rows {
		result, err := futures[i].Get()
		futures[i] = tasks.Future[program.Result]{} // frees its files
		if t.Context().Err() != nil || errors.Is(err, tasks.ErrNoFit) {
			return err
		}
		outcome := "done"
		if err != nil {
			if outcome = "failed"; errors.Is(err, tasks.ErrCancelled) {
				outcome = "cancelled"
			}
			s.failed++
			fmt.Fprintf(os.Stderr, "gompisweep: row %d, on line %d: %v\n", i+1, row.line, err)
		} else if err := save(filepath.Join(s.results, strconv.Itoa(i+1)), result); err != nil {
			return err
		}
		_ = out.Write(append(row.cells, outcome, strings.TrimSpace(result.Stdout.Text)))
		out.Flush()
	}
	return out.Error()
}

func (s *sweep) readTable() (*table, error) {
	file, err := os.Open(s.table)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return parseTable(file, slices.Concat(s.command, s.inputs, s.outputs), s.decimalComma)
}

// calls reads every input before any row starts, so that a wrong path costs no time.
func (s *sweep) calls(t *tasks.Task, table *table) (calls []rowCall, err error) {
	files := map[string]tasks.File{}
	for _, row := range table.rows {
		call := rowCall{Values: row.values, Inputs: map[string]tasks.File{}, Command: s.command, Outputs: s.outputs}
		for _, path := range expand(s.inputs, row.values) {
			if _, known := files[path]; !known {
				if files[path], err = tasks.NewFile(t, path); err != nil {
					return nil, fmt.Errorf("the -input of line %d: %w", row.line, err)
				}
			}
			call.Inputs[inputName(path)] = files[path]
		}
		calls = append(calls, call)
	}
	return calls, nil
}

// save writes a row's output and files under dir.
func save(dir string, result program.Result) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for name := range result.Outputs {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("a row's output is named %q, which is outside %s", name, dir)
		}
		// Before rows were added or reordered, this was another row's, and Save would mix two folders.
		if err := os.RemoveAll(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	for name, file := range result.Outputs {
		if err := file.Save(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	for name, output := range map[string]program.Output{"stdout": result.Stdout, "stderr": result.Stderr} {
		if err := saveOutput(filepath.Join(dir, name), output); err != nil {
			return err
		}
	}
	return nil
}

func saveOutput(path string, output program.Output) error {
	from, err := output.Open()
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}
