package conformance

import (
	"errors"
	"slices"
	"testing"

	"github.com/gompirun/gompi/mpi"
)

const deviceCells = 6 << 20 / 8

func onTwoRanks(t *testing.T, rank func(w *mpi.World)) {
	t.Helper()
	if err := mpi.Run(t.Context(), 2, func(w *mpi.World) error { rank(w); return nil }); err != nil {
		t.Fatal(err)
	}
}

// The sender's last copy waits for the receiver's first, which only a pipeline at both ends can satisfy.
func TestDeviceTransfersArePipelined(t *testing.T) {
	sent, received := ramp(deviceCells, 0), make([]int64, deviceCells)
	from, to := newFakeDevice(sent), newFakeDevice(received)
	firstArrived := make(chan struct{})
	from.before = func(offset, size int) error {
		if offset+size == from.Len() {
			<-firstArrived
		}
		return nil
	}
	to.before = func(offset, _ int) error {
		if offset == 0 {
			close(firstArrived)
		}
		return nil
	}
	onTwoRanks(t, func(w *mpi.World) {
		if w.Rank() == 0 {
			must(w.Send(from.buffer(), 1, 0))
		} else {
			equal(get(w.Recv(to.buffer(), 0, 0)).Count, deviceCells)
			expect(slices.Equal(received, sent), "the contents differ")
		}
	})
	if pinned := from.pinned.Load() + to.pinned.Load(); pinned != 0 {
		t.Errorf("%d stages were never released", pinned)
	}
}

func TestAFailingDeviceLeavesNobodyWaiting(t *testing.T) {
	errECC := errors.New("uncorrectable ECC error")
	for name, call := range map[string]func(w *mpi.World, b mpi.Buffer) error{
		"Bcast": func(w *mpi.World, b mpi.Buffer) error { return w.Bcast(b, 0) },
		"Send": func(w *mpi.World, b mpi.Buffer) error {
			if w.Rank() == 0 {
				get(w.Recv(nothing, 1, 0))
				return w.Send(b, 1, 0)
			}
			receive := w.Irecv(b, 0, 0)
			must(w.Send(nothing, 0, 0))
			return errorOf(receive.Wait())
		},
	} {
		t.Run(name, func(t *testing.T) {
			onTwoRanks(t, func(w *mpi.World) {
				must(w.Barrier())
				memory := newFakeDevice(make([]int64, deviceCells))
				memory.before = func(offset, size int) error {
					if w.Rank() == 0 && offset+size > memory.Len()/2 {
						return errECC
					}
					return nil
				}
				if err := call(w, memory.buffer()); w.Rank() == 0 {
					fails(err, errECC)
				} else {
					fails(err, mpi.ErrRevoked, mpi.ErrNotSame)
				}
				equal(memory.pinned.Load(), 0)
			})
		})
	}
}
