package host

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gompirun/gompi/mpi"
)

// These programs run two ranks in tight loops, where calls finish at once or just fail to.

func steady(w *mpi.World) error {
	other := 1 - w.Rank()
	for _, n := range []int{1, 512, 40_000} {
		out, in := mpi.Slice(make([]float64, n)), mpi.Slice(make([]float64, n))
		var failure error
		round := func() {
			receive := w.Irecv(in, other, 0)
			failure = errors.Join(failure, w.Send(out, other, 0), mpi.WaitAll(receive))
			send := w.Isend(out, other, 0)
			_, err := w.Recv(in, other, 0)
			failure = errors.Join(failure, err, mpi.WaitAll(send), w.Allreduce(out, in, mpi.Sum))
		}
		testing.AllocsPerRun(200, round) // to fill the pools
		if allocations := testing.AllocsPerRun(200, round); allocations != 0 || failure != nil {
			return fmt.Errorf("%v allocations in a round of %d elements (%w)", allocations, n, failure)
		}
	}
	return nil
}

func lockstep(w *mpi.World) error {
	rng := rand.New(rand.NewPCG(1, 2)) // the same on both ranks
	for step := range 8000 {
		if err := errors.Join(swapOutOfTurn(w, rng, step), reduceRepeatedly(w, rng, step)); err != nil {
			return fmt.Errorf("step %d: %w", step, err)
		}
	}
	return nil
}

func swapOutOfTurn(w *mpi.World, rng *rand.Rand, step int) error {
	other, size := 1-w.Rank(), rng.IntN(1<<rng.IntN(17))
	room := []int{size, size, size + 5, size / 2}[rng.IntN(4)]
	tag := []int{7, mpi.AnyTag}[rng.IntN(2)]
	var sends []mpi.Request
	if tag == 7 && rng.IntN(2) == 0 {
		for i := range rng.IntN(20) {
			sends = append(sends, w.Isend(mpi.Slice([]int{i}), other, 8))
		}
	}
	early := len(sends)
	sends = append(sends, w.Isend(mpi.Slice(filled(size, step+w.Rank())), other, 7))

	got, n := make([]byte, room), min(size, room)
	status, err := w.Recv(mpi.Slice(got), other, tag)
	if (size > room) != errors.Is(err, mpi.ErrTruncate) || size <= room && err != nil ||
		status != (mpi.Status{Source: other, Tag: 7, Count: n, Bytes: n}) || !bytes.Equal(got[:n], filled(n, step+other)) {
		return fmt.Errorf("%d bytes into %d gave %+v or wrong bytes (%w)", size, room, status, err)
	}
	for i := range early {
		var number int
		if _, err := w.Irecv(mpi.Value(&number), other, 8).Wait(); err != nil || number != i {
			return fmt.Errorf("early message %d is numbered %d (%w)", i, number, err)
		}
	}
	return mpi.WaitAll(sends...)
}

// reduceRepeatedly keeps the size, and changes the operation and how the buffers overlap.
func reduceRepeatedly(w *mpi.World, rng *rand.Rand, step int) error {
	n := 1 + rng.IntN(1<<rng.IntN(15))
	memory, want := make([]int64, 2*n), make([]int64, n)
	for range 3 {
		choice := rng.IntN(2)
		send, recv := memory[:n], memory[[]int{0, n, n / 2}[rng.IntN(3)]:][:n]
		for i := range send {
			send[i] = int64(step + i + w.Rank())
			want[i] = int64([]int{2*(step+i) + 1, step + i + 1}[choice])
		}
		if err := w.Allreduce(mpi.Slice(send), mpi.Slice(recv), []mpi.Op{mpi.Sum, mpi.Max}[choice]); err != nil || !slices.Equal(recv, want) {
			return fmt.Errorf("a wrong reduction of %d elements (%w)", n, err)
		}
	}
	return nil
}
