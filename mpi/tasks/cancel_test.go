package tasks_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/gompirun/gompi/mpi/tasks"
)

// sleepers are tasks that wait until they are told to stop.
type sleepers struct{ started, stopped counter }

func (s *sleepers) sleep(t *tasks.Task) (int, error) {
	s.started.add(1)
	<-t.Context().Done()
	s.stopped.add(1)
	return 0, nil
}

func (s *sleepers) await(t *testing.T, started, stopped int) {
	t.Helper()
	eventually(t, fmt.Sprintf("%d have started and %d stopped", started, stopped), func() bool {
		return s.started.add(0) == started && s.stopped.add(0) == stopped
	})
}

func TestCancel(t *testing.T) {
	for _, width := range []int{1, 2, 4} {
		drive(t, 2, func(task *tasks.Task) {
			var s sleepers
			running := inline(task, s.sleep, tasks.Ranks(width), tasks.Retries(3))
			s.await(t, width, 0)
			waiting, dependent := total.Submit(task, terms{One: running}), total.Submit(task, terms{One: running})
			var queued []tasks.Future[int]
			for range 1000 {
				queued = append(queued, inline(task, s.sleep, tasks.Ranks(4)))
			}
			for _, f := range append(queued, waiting) {
				f.Cancel()
			}
			for _, f := range append(queued, waiting) {
				wantError(t, f, tasks.ErrCancelled, "by its submitter")
			}
			running.Cancel() // and nothing takes its error but the dependent
			wantError(t, dependent, tasks.ErrCancelled, "task closure")
			s.await(t, width, width)

			done := square.Submit(task, 3, tasks.Ranks(4))
			want(t, done, 9)
			done.Cancel()
			want(t, done, 9)
			inline(task, s.sleep).Cancel()
		}, twoFacets())
	}
}

func TestCancelReachesDescendants(t *testing.T) {
	drive(t, 2, func(task *tasks.Task) {
		var s sleepers
		top := inline(task, func(t *tasks.Task) (int, error) {
			return inline(t, func(t *tasks.Task) (int, error) {
				inline(t, s.sleep, tasks.On(tasks.Rank(0)))
				inline(t, s.sleep, tasks.On(tasks.Rank(3)))
				return 0, nil
			}).Get()
		}, on("cloud"))
		s.await(t, 2, 0)
		top.Cancel()
		wantError(t, top, tasks.ErrCancelled)
		s.await(t, 2, 2)
	}, twoFacets())
}

func TestTimeLimit(t *testing.T) {
	drive(t, 2, func(task *tasks.Task) {
		var s sleepers
		for _, width := range []int{1, 2, 4} {
			wantError(t, inline(task, s.sleep, tasks.TimeLimit(20*time.Millisecond), tasks.Ranks(width), tasks.Retries(1)), tasks.ErrTimeLimit, "of 20ms", "attempt 2")
		}
		wantError(t, inline(task, func(t *tasks.Task) (int, error) { return inline(t, s.sleep).Get() }, tasks.TimeLimit(50*time.Millisecond)), tasks.ErrTimeLimit)
		want(t, square.Submit(task, 2, tasks.TimeLimit(patience), tasks.Ranks(4)), 4)
		wantError(t, square.Submit(task, 2, tasks.TimeLimit(0)), nil, "time limit")
	}, twoFacets())
}

func TestTaskThatIgnoresItsLimitIsLeftBehind(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	output := captureStderr(t, func() {
		drive(t, 1, func(task *tasks.Task) {
			wantError(t, inline(task, func(*tasks.Task) (int, error) { <-release; return 0, nil }, tasks.TimeLimit(time.Millisecond)), tasks.ErrTimeLimit)
			want(t, square.Submit(task, 2), 4)
		})
	})
	if !strings.Contains(output, "is left running") {
		t.Errorf("the pool printed %q", output)
	}
}

var descend *tasks.Func[int, int]

func init() {
	descend = tasks.Register("descend", func(t *tasks.Task, depth int) (int, error) {
		if depth == 0 {
			return 0, fmt.Errorf("at the bottom: %w", fs.ErrNotExist)
		}
		_, err := descend.Submit(t, depth-1).Get()
		if depth == 1000 {
			err = errors.Join(err, fs.ErrClosed)
		}
		return 0, fmt.Errorf("level %d: %w", depth, err)
	})
}

func TestDeepErrorStaysSmall(t *testing.T) {
	drive(t, 2, func(task *tasks.Task) {
		f := descend.Submit(task, 2000)
		wantError(t, f, fs.ErrNotExist, "level 2000", "at the bottom")
		if _, err := f.Get(); len(err.Error()) > 8<<10 || !errors.Is(err, fs.ErrClosed) {
			t.Errorf("the error has %d bytes, or has lost a cause", len(err.Error()))
		}
	})
}
