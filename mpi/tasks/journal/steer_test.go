package journal_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gompirun/gompi/mpi/tasks"
)

type Report struct {
	Score int
	Inner struct {
		Name string
		Raw  []byte
	}
	Log tasks.File
}

// The fixture of version 2 has this task too.
var report = tasks.Register("report", func(t *tasks.Task, score int) (r Report, err error) {
	runs.Add(1)
	r.Score, r.Inner.Name, r.Inner.Raw = score, "trace", make([]byte, 130<<10)
	dir, err := t.Dir()
	if err = errors.Join(err, os.WriteFile(dir+"/log", bytes.Repeat([]byte("x"), score), 0o666)); err == nil {
		r.Log, err = tasks.NewFile(t, dir+"/log")
	}
	return r, err
})

func runReport(t *testing.T, path string, score int, read bool, wantRuns int32, opts ...tasks.CallOption) {
	t.Helper()
	err := run(path, func(task *tasks.Task) error {
		future := report.Submit(task, score, append(opts, tasks.On(tasks.Rank(1)))...)
		if !read {
			return nil
		}
		r, err := future.Get()
		if err != nil {
			return err
		}
		log, err := r.Log.Open()
		if err != nil {
			return err
		}
		defer log.Close()
		if text, _ := io.ReadAll(log); string(text) != strings.Repeat("x", score) || len(r.Inner.Raw) != 130<<10 {
			t.Errorf("got %d bytes of log, and %d of trace", len(text), len(r.Inner.Raw))
		}
		return nil
	})
	if err != nil || runs.Load() != wantRuns {
		t.Fatalf("%d tasks ran, with error %v; want %d", runs.Load(), err, wantRuns)
	}
}

func TestLargeResultsAndFilesAreKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal.db")
	for _, size := range []int{0, 5 << 20} {
		runReport(t, path, size, false, 1)
		runReport(t, path, size, true, 0)
	}
	const fields = "SELECT result ->> 'Score' || ' ' || (result ->> 'Inner') || ' ' || (length(value) > 130000) FROM tasks WHERE id = 2"
	if got := query(t, path, fields); got != `5242880 {"Raw":"(133125 bytes)","Name":"trace"} 1` {
		t.Errorf("SQL sees %s", got)
	}
	if got := query(t, path, "SELECT length(build ->> 'sha256') || ' ' || (build ->> 'go' LIKE 'go1%') FROM runs"); got != "64 1" {
		t.Errorf("the build is %s", got)
	}
}

func TestTransientResultIsMadeOnlyWhenNeeded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal.db")
	runReport(t, path, 5, true, 1, tasks.Transient())
	runReport(t, path, 5, false, 0, tasks.Transient())
	runReport(t, path, 5, true, 1, tasks.Transient())
	if got := query(t, path, "SELECT count(*) || ' ' || count(value) || ' ' || (SELECT count(*) FROM files) FROM tasks"); got != "1 0 0" {
		t.Errorf("the journal has %s rows, values and files", got)
	}
}

var retried = tasks.Register("retried", func(t *tasks.Task, _ int) (int64, error) {
	r, err := report.Submit(t, 7).Get()
	if err == nil && t.Attempt() < 4 {
		err = errors.New("not yet")
	}
	if err == nil {
		_, err = r.Log.Path()
	}
	return r.Log.Size(), err
})

func TestRetriedParentReadsItsTasksData(t *testing.T) {
	err := run(filepath.Join(t.TempDir(), "journal.db"), func(task *tasks.Task) error {
		_, err := retried.Submit(task, 0, tasks.Retries(3)).Get()
		return err
	})
	if err != nil || runs.Load() != 1 {
		t.Errorf("the inner task ran %d times; error %v", runs.Load(), err)
	}
}

func TestVersion2Resumes(t *testing.T) {
	if *writeFixture != "" {
		runSample(t, *writeFixture, 7)
		runReport(t, *writeFixture, 3, true, 1)
		return
	}
	path := fixture(t, 2)
	runSample(t, path, 1)
	runReport(t, path, 3, true, 0)
}

var (
	order = make(chan string, 100)
	// step "block" runs until it is cancelled, and "nest" submits it.
	step *tasks.Func[Step, int]
)

type Step struct {
	Name  string
	After tasks.Future[int]
}

func init() {
	step = tasks.Register("step", func(t *tasks.Task, s Step) (int, error) {
		switch order <- s.Name; s.Name {
		case "block":
			<-t.Context().Done()
		case "nest":
			_, err := step.Submit(t, Step{Name: "block"}, tasks.On(tasks.Rank(1))).Get()
			if !errors.Is(err, tasks.ErrCancelled) {
				return 0, errors.New("its task was not cancelled")
			}
		}
		return 0, nil
	})
}

func TestSteering(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal.db")
	await := func(statement, want string) {
		for deadline := time.Now().Add(time.Minute); query(t, path, statement) != want; time.Sleep(20 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Errorf("%s: got %q, want %q", statement, query(t, path, statement), want)
				return
			}
		}
	}
	const states = "SELECT concat(group_concat((arguments ->> 'Name') || ' ' || state || ' ' || priority, ', ' ORDER BY arguments ->> 'Name')) FROM pending"
	request := func(name, what string) {
		query(t, path, "INSERT INTO requests (key, action, priority) SELECT key, "+what+" FROM pending WHERE arguments ->> 'Name' = '"+name+"'")
	}
	driver := func(steer func()) func(*tasks.Task) error {
		return func(task *tasks.Task) error {
			nest := step.Submit(task, Step{Name: "nest"}, tasks.On(tasks.Rank(0)))
			if steer != nil {
				<-order
				<-order
			}
			futures := tasks.Map(task, step, []Step{{Name: "a"}, {Name: "b"}, {Name: "c"}, {"d", nest}}, tasks.On(tasks.Rank(1)))
			if steer != nil {
				steer()
			}
			for i, f := range futures {
				if _, err := f.Get(); errors.Is(err, tasks.ErrCancelled) != (i%2 == 1) {
					t.Errorf("step %d gave %v", i, err)
				}
			}
			return nil
		}
	}
	err := run(path, driver(func() {
		await(states, "a queued 0, b queued 0, block running 0, c queued 0, d waiting 0, nest running 0")
		request("b", "'cancel', NULL")
		request("d", "'CANCEL', NULL")
		request("c", "'priority', 5")
		await(states, "a queued 0, block running 0, c queued 5, nest running 0")
		request("block", "'cancel', NULL")
	}))
	if err != nil || len(order) != 2 || <-order != "c" || <-order != "a" {
		t.Fatalf("c did not run before a, and alone with it; error %v", err)
	}
	await("SELECT group_concat(arguments ->> 'Name' ORDER BY arguments ->> 'Name') FROM tasks WHERE outcome = 'cancelled'", "b,block,d")
	await("SELECT count(taken) || ' ' || (SELECT count(*) FROM pending) FROM requests", "4 0")
	if err := run(path, driver(nil)); err != nil || len(order) > 0 {
		t.Errorf("%d tasks ran when the job resumed; error %v", len(order), err)
	}
}
