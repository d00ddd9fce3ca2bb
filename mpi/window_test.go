package mpi_test

import (
	"testing"

	"github.com/gompirun/gompi/mpi"
)

func TestFreeOfALockedWindowLeavesNobodyWaiting(t *testing.T) {
	run(t, 2, func(w *mpi.World) {
		win := get(mpi.NewWindow(w.Comm, []int{0}))
		if w.Rank() == 0 {
			must(win.LockShared(1))
			must(win.LockShared(1))
			must(w.Barrier())
			wantError(t, win.Free(), mpi.ErrRMASync)
			return
		}
		must(w.Barrier())
		must(win.Lock(1))
		must(win.Unlock(1))
		must(win.Free())
	})
}

func TestAccessToASurvivorThatHasFreedItsWindowFails(t *testing.T) {
	run(t, 3, func(w *mpi.World) {
		win := get(mpi.NewWindow(w.Comm, []int{0}))
		if w.Rank() != 2 {
			must(w.Send(nothing, 2, 1))
		}
		switch w.Rank() {
		case 0:
			wantError(t, win.Free(), mpi.ErrProcFailed)
			must(w.Send(nothing, 1, 0))
			get(w.Recv(nothing, 1, 0))
		case 1:
			get(w.Recv(nothing, 0, 0))
			wantError(t, errorOf(win.FetchAndOp(1, 0, 0, mpi.Sum)), mpi.ErrRevoked)
			must(w.Send(nothing, 0, 0))
		case 2:
			get(w.Recv(nothing, 0, 1))
			get(w.Recv(nothing, 1, 1))
			w.Kill()
		}
	}, mpi.WithSurvival())
}

func TestALockThatArrivesWithTheWindowIsGranted(t *testing.T) {
	run(t, 3, func(w *mpi.World) {
		for i := range 300 {
			win := get(mpi.NewWindow(w.Comm, []int{0}))
			must(win.Lock(i % 3))
			must(win.Unlock(i % 3))
			must(win.Free())
		}
	}, twoSites...)
}

func BenchmarkOwnWindow(b *testing.B) {
	one := []int64{1}
	for name, access := range map[string]func(*mpi.Window[int64]) error{
		"Put":        func(win *mpi.Window[int64]) error { return win.Put(one, 0, 0) },
		"Accumulate": func(win *mpi.Window[int64]) error { return win.Accumulate(one, 0, 0, mpi.Sum) },
		"FetchAndOp": func(win *mpi.Window[int64]) error { return errorOf(win.FetchAndOp(1, 0, 0, mpi.Sum)) },
	} {
		b.Run(name, func(b *testing.B) {
			must(mpi.Run(b.Context(), 1, func(w *mpi.World) error {
				win := get(mpi.AllocateWindow[int64](w.Comm, 1))
				for b.Loop() {
					must(access(win))
					must(win.Flush(0))
				}
				return win.Free()
			}))
		})
	}
}
