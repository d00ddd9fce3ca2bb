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
