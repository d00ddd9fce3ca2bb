package tasks_test

import (
	"errors"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gompirun/gompi/mpi/tasks"
)

var (
	batches atomic.Int32
	negate  = tasks.RegisterBatch("negate", 100, func(_ *tasks.Task, xs []int) ([]int, error) {
		switch batches.Add(1); {
		case len(xs) > 100:
			return nil, errors.New("the batch is too large")
		case slices.Contains(xs, -1):
			return nil, fs.ErrInvalid
		case slices.Contains(xs, -2):
			panic("boom")
		case slices.Contains(xs, -3):
			return nil, nil
		}
		for i := range xs {
			xs[i] = -xs[i]
		}
		return xs, nil
	})
	meeting sync.WaitGroup
	meet    = tasks.Register("meet", func(*tasks.Task, int) (int, error) { meeting.Done(); meeting.Wait(); return 1, nil }).AtOnce(8)
)

func TestBatches(t *testing.T) {
	drive(t, 2, func(task *tasks.Task) {
		batches.Store(0)
		for i, f := range tasks.Map(task, negate, upTo(10_000)) {
			want(t, f, -i)
		}
		if n := batches.Load(); n >= 500 {
			t.Errorf("10,000 calls made %d batches", n)
		}

		args := upTo(500)
		args[17], args[18], args[400] = -1, -2, -3
		for i, f := range tasks.Map(task, negate, args) {
			switch args[i] {
			case -1:
				wantError(t, f, fs.ErrInvalid)
			case -2:
				wantError(t, f, tasks.ErrPanic)
			case -3:
				wantError(t, f, nil, "0 results for 1 arguments")
			default:
				want(t, f, -i)
			}
		}
		want(t, negate.Submit(task, 4, tasks.Ranks(3)), -4)
	}, twoFacets())
}

func TestAtOnce(t *testing.T) {
	drive(t, 1, func(task *tasks.Task) {
		meeting.Add(8)
		want(t, tasks.Reduce(task, sum, tasks.Map(task, meet, upTo(8))), 8)
	})
}
