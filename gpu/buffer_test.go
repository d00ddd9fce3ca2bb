//go:build cuda

package gpu

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/gompirun/gompi/mpi"
)

func onRanks(t testing.TB, n int, rank func(*mpi.World, *Device) error) {
	t.Helper()
	open(t)
	check(t, mpi.Run(t.Context(), n, func(w *mpi.World) error {
		d, err := ForRank(w.Place().LocalRank)
		if err != nil {
			return err
		}
		return errors.Join(rank(w, d), d.Close())
	}))
}

// mustUpload is toDevice for a rank, which a panic fails.
func mustUpload[T Element](d *Device, host ...T) Array[T] {
	a, err := NewArray[T](d, len(host))
	if err = errors.Join(err, a.Upload(host)); err != nil {
		panic(err)
	}
	return a
}

func holds[T Element](what string, a Array[T], want ...T) error {
	got := make([]T, a.Len())
	if err := a.Download(got); err != nil || slices.Equal(got, want) {
		return err
	}
	return fmt.Errorf("%s gave %v, want %v", what, got[:min(len(got), 12)], want[:min(len(want), 12)])
}

func TestSendAndRecvDeviceArrays(t *testing.T) {
	onRanks(t, 2, func(w *mpi.World, d *Device) error {
		for _, n := range []int{0, 1, 1000, scaled(5<<18, 5<<22) + 3} {
			ramp, doubled, host := make([]float64, n), make([]float64, n), make([]float64, n)
			for i := range ramp {
				ramp[i], doubled[i] = float64(i), float64(2*i)
			}
			if w.Rank() == 0 {
				// The send must wait for the queued kernel.
				a := mustUpload(d, ramp...)
				if err := errors.Join(Reduce(d.Stream(), Sum, a, a), w.Send(a.Buffer(), 1, 0), w.Send(a.Buffer(), 1, 1), w.Send(mpi.Slice(ramp), 1, 2)); err != nil {
					return err
				}
				continue
			}
			a := mustUpload(d, make([]float64, n+1)...)
			status, err := w.Recv(a.Buffer(), 0, 0)
			if err = errors.Join(err, holds("device to device", a, append(doubled, 0)...),
				mpi.WaitAll(w.Irecv(mpi.Slice(host), 0, 1), w.Irecv(a.Slice(1, n+1).Buffer(), 0, 2)),
				holds("host to device", a, append([]float64{0}, ramp...)...)); err != nil {
				return err
			}
			if status.Count != n || !slices.Equal(host, doubled) {
				return fmt.Errorf("%d elements: the count is %d, or device to host gave other values", n, status.Count)
			}
		}
		return nil
	})
}

func TestCollectivesOnDeviceArrays(t *testing.T) {
	onRanks(t, 3, func(w *mpi.World, d *Device) error {
		r := float32(w.Rank())
		mine, out, all := mustUpload(d, r, 10*r), mustUpload[float32](d, 0, 0), mustUpload(d, make([]float32, 6)...)
		dealt := mustUpload(d, r, r+10, r+20)
		mixed := mine.Buffer()
		if w.Rank() == 1 {
			mixed = mpi.Slice([]float32{1, 10})
		}
		return errors.Join(
			w.Allreduce(mixed, out.Buffer(), mpi.Sum), holds("Allreduce", out, 3, 30),
			mpi.WaitAll(w.Iallreduce(out.Buffer(), out.Buffer(), mpi.Sum)), holds("Iallreduce in place", out, 9, 90),
			w.Allgather(mine.Buffer(), all.Buffer()), holds("Allgather", all, 0, 0, 1, 10, 2, 20),
			w.Allgatherv(mine.Buffer(), all.Buffer().Split([]int{2, 2, 2}, []int{4, 2, 0})), holds("Allgatherv", all, 2, 20, 1, 10, 0, 0),
			w.Alltoall(dealt.Buffer(), dealt.Buffer()), holds("Alltoall", dealt, 10*r, 10*r+1, 10*r+2),
			w.Bcast(mine.Buffer(), 2), holds("Bcast", mine, 2, 20),
			w.Bcast(Array[int8]{}.Buffer(), 0),
		)
	})
}

func TestDatatypeOnADeviceArray(t *testing.T) {
	onRanks(t, 1, func(w *mpi.World, d *Device) error {
		matrix, column := mustUpload[int32](d, 1, 2, 3, 4, 5, 6), mpi.TypeOf[int32]().Vector(2, 1, 3)
		_, err := w.Sendrecv(matrix.Buffer().As(1, column), 0, 0, matrix.Slice(2, 6).Buffer().As(1, column), 0, 0)
		return errors.Join(err, holds("copying a column", matrix, 1, 2, 1, 4, 5, 4))
	})
}

func TestMemoryOutlivesItsRequests(t *testing.T) {
	onRanks(t, 1, func(w *mpi.World, d *Device) error {
		a, freed := mustUpload[int64](d, 0), mustUpload[int64](d, 0)
		receive := w.Irecv(a.Buffer(), 0, 0)
		wantError(t, d.Close(), "an MPI request still uses")
		err := errors.Join(w.Send(mpi.Slice([]int64{7}), 0, 0), mpi.WaitAll(receive), holds("Irecv", a, 7), freed.Free())
		wantError(t, w.Send(freed.Buffer(), 0, 0), "has been freed")
		err = errors.Join(err, d.Close())
		wantError(t, mpi.WaitAll(w.Irecv(a.Buffer(), 0, 0)), "the device is closed")
		return err
	})
}
