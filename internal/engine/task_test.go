package engine

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gompirun/gompi/internal/wire"
)

// startRelay returns the request of a task that passes a counter on to the other rank, so many times.
func startRelay(r *rank, laps int, channel Channel, stamp uint64) Request {
	var (
		task              *Task
		request, awaiting Request
		counter           [1]byte
	)
	lap := 0
	task = r.NewTask(func() {
		for {
			done, err := awaiting.Collect(&Status{})
			switch {
			case !done:
				return
			case err != nil && !errors.Is(err, ErrNull):
				request.Complete(err)
				return
			case lap == laps:
				request.Complete(nil)
				return
			}
			lap++
			s, d := r.to(1-r.self, 0, []byte{byte(lap)}), r.from(1-r.self, 0, counter[:])
			s.Channel, s.Stamp, d.Channel, d.Stamp, d.Task = channel, stamp, channel, stamp, task
			r.Isend(s).Free()
			awaiting = r.Irecv(d)
		}
	})
	request = task.NewRequest("Relay")
	task.Run()
	return request
}

func TestTaskAdvancesHoweverTheProgramWaits(t *testing.T) {
	for name, finish := range map[string]func(*rank, Request){
		"waiting": func(*rank, Request) {},
		"testing": func(_ *rank, h Request) {
			for !finished(h, true) {
			}
		},
		"selecting": func(_ *rank, h Request) { <-h.Done() },
		"computing": func(r *rank, h Request) {
			eventually(r.t.(*testing.T), "the end", func() bool { return finished(h, false) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			onEachTransport(t, 2, Config{}, func(_ *testing.T, ranks []*rank) {
				together(ranks, func(r *rank) {
					h := startRelay(r, 50, PointToPoint, 0)
					finish(r, h)
					r.wait(h)
				})
			})
		})
	}
}

func TestStalledTaskNamesItsTransfer(t *testing.T) {
	ranks := startJob(t, "inproc", 2, Config{StallAfter: 10 * time.Millisecond})
	together(ranks, func(r *rank) {
		if r.self == 1 {
			eventually(t, "the report", func() bool { return strings.Contains(ranks[0].log.String(), "from rank 1") })
		}
		r.wait(startRelay(r, 1, PointToPoint, 0))
	})
}

func TestTestedTaskFindsAMismatchedCollective(t *testing.T) {
	ranks := startJob(t, "inproc", 3, Config{})
	s := ranks[2].to(0, 0, nil)
	s.Channel, s.Stamp = Collective, 9
	ranks[2].wait(ranks[2].Isend(s))
	h := startRelay(ranks[0], 1, Collective, 1)
	for !finished(h, true) {
	}
	if err := failsWith[*StampError](t, h); err.Source != 2 {
		t.Errorf("%+v", err)
	}
}

func TestStoppingReleasesATasksWaiter(t *testing.T) {
	r := startJob(t, "inproc", 2, Config{})[0]
	h, cause := startRelay(r, 1, PointToPoint, 0), errors.New("aborted")
	time.AfterFunc(20*time.Millisecond, func() { r.Stop(cause) })
	if err := h.Wait(context.Background(), &Status{}); !errors.Is(err, cause) {
		t.Error(err)
	}
}

func TestWatchEndsWithItsConditionOrItsPeer(t *testing.T) {
	r := startJob(t, "shm", 2, Config{})[0]
	var flag atomic.Bool
	time.AfterFunc(30*time.Millisecond, func() { flag.Store(true) }) // by then the waiter has parked
	if err := r.Await(t.Context(), r.from(1, 0, nil), flag.Load); err != nil {
		t.Fatal(err)
	}
	never := r.Watch(r.from(1, 0, nil), func() bool { return false })
	r.FailRank(wire.Addr{Rank: 1}, "crash")
	_ = failsWith[*PeerError](t, never)
}
