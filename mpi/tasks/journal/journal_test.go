package journal_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/tasks"
	"github.com/gompirun/gompi/mpi/tasks/journal"
)

var writeFixture = flag.String("write-fixture", "", "where to write a journal of the present version")

// The fixture has these tasks, so they must not change.
type Phrase struct {
	Word  string
	Times int
}

var (
	runs   atomic.Int32
	repeat = tasks.Register("repeat", func(_ *tasks.Task, p Phrase) (string, error) {
		if runs.Add(1); p.Times < 0 {
			return "", errors.New("negative")
		}
		return strings.Repeat(p.Word, p.Times), nil
	})
	// measure fails once after its child has finished.
	measure = tasks.Register("measure", func(t *tasks.Task, word tasks.Future[string]) (int, error) {
		runs.Add(1)
		text, _ := word.Get()
		text, err := repeat.Submit(t, Phrase{text, 5000}).Get()
		if t.Attempt() == 1 {
			return 0, errors.New("not yet")
		}
		return len(text), err
	})
)

func run(path string, driver func(*tasks.Task) error) error {
	runs.Store(0)
	return mpi.Run(context.Background(), 2, func(w *mpi.World) error { return tasks.Run(w, driver, journal.File(path)) })
}

func runSample(t *testing.T, path string, wantRuns int32) {
	t.Helper()
	err := run(path, func(task *tasks.Task) error {
		word := Phrase{"'); --", 2}
		twins := tasks.Map(task, repeat, []Phrase{word, word})
		if n, err := measure.Submit(task, twins[0], tasks.Retries(1)).Get(); n != 60_000 {
			t.Errorf("got %d, %v", n, err)
		}
		if text, err := repeat.Submit(task, Phrase{"long", 2000}).Get(); text != strings.Repeat("long", 2000) {
			t.Errorf("got %d bytes, %v", len(text), err)
		}
		if _, err := measure.Submit(task, repeat.Submit(task, Phrase{Times: -1})).Get(); err == nil {
			t.Error("a failed input gave no error")
		}
		return nil
	})
	if err != nil || runs.Load() != wantRuns {
		t.Fatalf("%d tasks ran, with error %v; want %d", runs.Load(), err, wantRuns)
	}
}

func query(t *testing.T, path, statement string) (result string) {
	t.Helper()
	db, err := sql.Open("sqlite", path+"?_pragma=busy_timeout(30000)")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if err := db.QueryRow(statement).Scan(&result); err != nil && !errors.Is(err, sql.ErrNoRows) {
		t.Fatal(err)
	}
	return result
}

func TestRunningAgainSkipsWhatSucceeded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "odd name?#%20.db")
	runSample(t, path, 7)
	runSample(t, path, 1)
	if left, _ := os.ReadDir(filepath.Dir(path)); len(left) != 1 || left[0].Name() != filepath.Base(path) {
		t.Errorf("the directory has %v", left)
	}
	runSample(t, "", 8)
}

func TestProvenance(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal.db")
	runSample(t, path, 7)
	for statement, want := range map[string]string{
		"SELECT count(*) || ' ' || count(DISTINCT key) FROM tasks":                                                "7 7",
		"SELECT attempts || ' ' || result || ' ' || host FROM tasks WHERE name = 'measure' AND outcome = 'done'":  "2 60000 host0",
		"SELECT count(*) FROM tasks WHERE submitted <= started AND started <= ended":                              "6",
		"SELECT p.name || ' ' || c.result FROM tasks c JOIN tasks p ON c.parent = p.key":                          `measure "(60003 bytes)"`,
		"SELECT attempts || ' ' || (error LIKE 'task repeat failed%negative') FROM tasks WHERE started IS NULL":   "0 1",
		"SELECT i.arguments ->> 'Word' FROM tasks t JOIN tasks i ON i.key = t.inputs ->> 0 WHERE t.attempts == 2": "'); --",
	} {
		if got := query(t, path, statement); got != want {
			t.Errorf("%s: got %q, want %q", statement, got, want)
		}
	}
}

type Awkward struct {
	Text    string
	Bytes   []byte
	Floats  []float64
	ByInt   map[int]bool
	ByArray map[[1]int]bool
}

var echo = tasks.Register("echo", func(_ *tasks.Task, a Awkward) (Awkward, error) { return a, nil })

func TestEveryRowIsJSON(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal.db")
	awkward := Awkward{Text: `"NaN" h'00' 1: \`, Bytes: []byte{0, 255}, Floats: []float64{math.NaN(), math.Inf(-1), 1.5}, ByInt: map[int]bool{-3: true}}
	err := run(path, func(task *tasks.Task) error {
		tasks.Map(task, echo, []Awkward{awkward, {ByArray: map[[1]int]bool{{1}: true}}})
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for expression, want := range map[string]string{
		"arguments ->> 'Text'":                       awkward.Text,
		"arguments ->> 'Bytes'":                      "h'00ff'",
		"arguments ->> 'Floats'":                     `["NaN","-Infinity",1.5]`,
		"result ->> 'ByInt'":                         `{"-3":true}`,
		"json_valid(arguments) + json_valid(result)": "2",
	} {
		if got := query(t, path, "SELECT "+expression+" FROM tasks WHERE arguments ->> 'Text' <> ''"); got != want {
			t.Errorf("%s: got %q, want %q", expression, got, want)
		}
	}
}

func fixture(t *testing.T, version int) string {
	content, err := os.ReadFile(fmt.Sprintf("testdata/version%d.sqlite", version))
	path := filepath.Join(t.TempDir(), "journal.db")
	if err := errors.Join(err, os.WriteFile(path, content, 0o666)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestVersion1Resumes(t *testing.T) { runSample(t, fixture(t, 1), 1) }

func TestFinishedChildOfUnfinishedParentIsSkipped(t *testing.T) {
	path := fixture(t, 1)
	query(t, path, "DELETE FROM tasks WHERE name = 'measure'")
	runSample(t, path, 3)
}

func TestRefusals(t *testing.T) {
	newer, foreign, text := fixture(t, 1), filepath.Join(t.TempDir(), "other.db"), filepath.Join(t.TempDir(), "notes.txt")
	query(t, newer, "PRAGMA user_version = 3")
	query(t, foreign, "CREATE TABLE mine (x)")
	if err := os.WriteFile(text, bytes.Repeat([]byte("my notes\n"), 100), 0o666); err != nil {
		t.Fatal(err)
	}
	for path, word := range map[string]string{newer: "version 3", foreign: "another program", text: "not a database", text + "/x": "not a directory"} {
		before, _ := os.ReadFile(path)
		err := run(path, func(*tasks.Task) error { return errors.New("the driver ran") })
		if err == nil || !strings.Contains(err.Error(), word) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v, want %q", path, err, word)
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
			t.Errorf("%s has changed", path)
		}
	}

	shared := fixture(t, 1)
	link := filepath.Join(t.TempDir(), "link.db")
	if err := os.Symlink(shared, link); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{shared, link} {
		err := run(shared, func(*tasks.Task) error { return run(name, func(*tasks.Task) error { return nil }) })
		if err == nil || !strings.Contains(err.Error(), "another job") {
			t.Errorf("a second job on %s got %v", name, err)
		}
	}
}

func TestFailedWriteFailsTheRun(t *testing.T) {
	path := fixture(t, 1)
	query(t, path, "CREATE TRIGGER no_room BEFORE INSERT ON tasks BEGIN SELECT raise(ABORT, 'no room'); END")
	err := run(path, func(task *tasks.Task) error {
		_, err := repeat.Submit(task, Phrase{}).Get()
		return err
	})
	if err == nil || !strings.Contains(err.Error(), "no room") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyThisPackageLinksSQLite(t *testing.T) {
	deps, err := exec.Command("go", "list", "-deps", "..").Output()
	if err != nil || bytes.Contains(deps, []byte("sqlite")) {
		t.Errorf("package tasks links SQLite, or go list failed with %v", err)
	}
}
