package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"time"

	"github.com/gompirun/gompi/mpi"
)

func init() {
	scenes["straggle"], scenes["stencil"], scenes["stream"], scenes["busy"] = straggle, stencil, stream, busy
	scenes["chatter"] = chatter
	scenes["alone"] = func(w *mpi.World) error { return w.Barrier() }
}

// straggle has the last rank work much longer than the others in each step.
func straggle(w *mpi.World) error {
	for range 10 {
		span := w.Span("<img src=x onerror=alert(1)>", "")
		if time.Sleep(5 * time.Millisecond); w.Rank() == w.Size()-1 {
			time.Sleep(80 * time.Millisecond)
		}
		span.End()
		for range 2 {
			if _, err := mpi.AllreduceValue(w.Comm, 1, mpi.Sum); err != nil {
				return err
			}
		}
	}
	return nil
}

// busy stays in a span on rank 0, while the others wait for it.
func busy(w *mpi.World) error {
	if w.Rank() != 0 {
		return hang(w)
	}
	defer w.Span("fitting", "model 7").End()
	err := ready(w)
	time.Sleep(time.Hour)
	return err
}

// stencil exchanges 1000 bytes between neighbours of a grid of $SHAPE, whose cells go to the ranks in a shuffled order.
func stencil(w *mpi.World) error {
	var shape [3]int
	if _, err := fmt.Sscanf(os.Getenv("SHAPE"), "%dx%dx%d", &shape[0], &shape[1], &shape[2]); err != nil {
		return err
	}
	rankOf := rand.New(rand.NewPCG(1, 8)).Perm(w.Size())
	var requests []mpi.Request
	for cell, rank := range rankOf {
		stride := 1
		for _, side := range shape {
			for _, step := range []int{-1, 1} {
				if at := cell/stride%side + step; rank == w.Rank() && at >= 0 && at < side {
					peer := rankOf[cell+step*stride]
					requests = append(requests, w.Irecv(mpi.Slice(make([]byte, 1000)), peer, 0), w.Isend(mpi.Slice(make([]byte, 1000)), peer, 0))
				}
			}
			stride *= side
		}
	}
	for _, r := range requests {
		if _, err := r.Wait(); err != nil {
			return err
		}
	}
	return nil
}

// stream sends $MEGABYTES from the first rank to the last, and prints the rate.
func stream(w *mpi.World) error {
	count, err := strconv.Atoi(os.Getenv("MEGABYTES"))
	if err != nil {
		return err
	}
	piece, last := mpi.Slice(make([]byte, 1e6)), w.Size()-1
	err = w.Barrier()
	began := time.Now()
	for i := 0; i < count && err == nil; i++ {
		if w.Rank() == 0 {
			err = w.Send(piece, last, 0)
		} else if w.Rank() == last {
			_, err = w.Recv(piece, 0, 0)
		}
	}
	if w.Rank() == last {
		fmt.Printf("%.1f Mbit/s\n", float64(8*count)/time.Since(began).Seconds())
	}
	return err
}

// chatter has two ranks do nothing but exchange 8 bytes, and prints the nanoseconds of a step.
func chatter(w *mpi.World) error {
	const steps = 300_000
	out, in, other := mpi.Value(new(int64)), mpi.Value(new(int64)), 1-w.Rank()
	err := w.Barrier()
	began := time.Now()
	for i := 0; i < steps && err == nil; i++ {
		received, sent := w.Irecv(in, other, 0), w.Isend(out, other, 0)
		if _, err = received.Wait(); err == nil {
			_, err = sent.Wait()
		}
	}
	if w.Rank() == 0 {
		fmt.Printf("%.1f ns\n", float64(time.Since(began))/steps)
	}
	return err
}
