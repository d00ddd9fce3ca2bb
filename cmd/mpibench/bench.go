package main

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"time"
	"unsafe"

	"github.com/gompirun/gompi/mpi"
)

const (
	rounds    = 5
	roundTime = 50 * time.Millisecond
)

// bench is one rank's part in the timings. Rank 0 and partner make the pair.
type bench struct {
	*mpi.Comm
	partner int
	out, in []float32
}

func newBench(w *mpi.World, across bool) (*bench, error) {
	if !across {
		return &bench{Comm: w.Comm, partner: 1}, nil
	}
	all, err := w.Port("all")
	if err != nil {
		return nil, err
	}
	if all.FacetCount() < 2 {
		return nil, errors.New("-across needs two facets: try gompirun -facets 2 -n 1")
	}
	return &bench{Comm: all.Comm, partner: all.At(1, 0)}, nil
}

func (b *bench) run(s settings) error {
	for _, op := range s.ops {
		if op.pair && b.Size() < 2 {
			return fmt.Errorf("%s needs two ranks: try gompirun -n 2, or -across with facets of one", op.name)
		}
		sizes := op.sizes
		if s.sizes != nil && sizes[0] != 0 {
			sizes = s.sizes
		}
		for _, n := range sizes {
			if op.perRank {
				b.reserve(n * b.Size())
			} else {
				b.reserve(n)
			}
			seconds, err := b.measure(op.step, n)
			if err != nil {
				return err
			}
			if b.Rank() == 0 {
				value, unit := op.figure(seconds, n)
				fmt.Printf("%s %d %.3f %s\n", op.name, n, value, unit)
			}
		}
	}
	return b.Barrier()
}

func (b *bench) reserve(bytes int) {
	if len(b.out)*4 > bytes {
		return
	}
	b.out, b.in = make([]float32, max(bytes, 16<<20)/4+1), make([]float32, max(bytes, 16<<20)/4+1)
	for i := range b.out {
		b.out[i], b.in[i] = float32(i%97+b.Rank()), 1
	}
	runtime.GC() // which the allocation would otherwise start beside the first timing
}

// bytesOf views the start of s as n bytes.
func bytesOf(s []float32, n int) mpi.Buffer {
	return mpi.Slice(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), n))
}

// measure returns the seconds that a step takes in the best of the rounds.
func (b *bench) measure(step func(*bench, int) error, n int) (float64, error) {
	each := func(calls int) (float64, error) {
		start := time.Now()
		for range calls {
			if err := step(b, n); err != nil {
				return 0, err
			}
		}
		return time.Since(start).Seconds() / float64(calls), nil
	}
	if _, err := each(1); err != nil {
		return 0, err
	}
	estimate, err := each(3)
	if err != nil {
		return 0, err
	}
	calls := int(roundTime.Seconds()/max(estimate, 1e-8)) + 1
	if err := b.Bcast(mpi.Value(&calls), 0); err != nil {
		return 0, err
	}
	best := math.Inf(1)
	for range rounds {
		if err := b.Barrier(); err != nil {
			return 0, err
		}
		seconds, err := each(calls)
		if err != nil {
			return 0, err
		}
		best = min(best, seconds)
	}
	return best, nil
}
