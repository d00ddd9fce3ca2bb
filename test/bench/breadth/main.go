// Breadth times the lines of test/bench/breadth.c through package mpi, and prints them in the same form.
// Arguments choose families: p2p coll type rma comm. With none, all run.
// The argument busy adds a line that has no twin in C: see busyTarget.
package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"runtime"
	"slices"
	"time"
	"unsafe"

	"github.com/gompirun/gompi/mpi"
)

const (
	rounds    = 5
	roundTime = 10 * time.Millisecond
	maxBytes  = 1 << 20
)

type bench struct {
	*mpi.Comm
	next, prev int
	out, in    []float64
}

func main() {
	mpi.Main(func(w *mpi.World) error {
		size := w.Size()
		if size < 2 {
			return fmt.Errorf("it takes two ranks or more, not %d", size)
		}
		b := &bench{
			Comm: w.Comm, next: (w.Rank() + 1) % size, prev: (w.Rank() + size - 1) % size,
			out: make([]float64, size*maxBytes/8), in: make([]float64, size*maxBytes/8),
		}
		for i := range b.out {
			b.out[i] = float64(i%97 + w.Rank())
		}
		runtime.GC()
		for _, family := range []struct {
			name string
			run  func()
		}{{"p2p", b.pointToPoint}, {"coll", b.collectives}, {"type", b.datatypes}, {"rma", b.windows}, {"comm", b.communicators}} {
			if len(os.Args) == 1 || slices.Contains(os.Args[1:], family.name) {
				family.run()
			}
		}
		if slices.Contains(os.Args[1:], "busy") {
			b.busyTarget()
		}
		return nil
	})
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

// bytes views n bytes of s, from an offset.
func bytes(s []float64, offset, n int) mpi.Buffer {
	return mpi.Slice(unsafe.Slice((*byte)(unsafe.Pointer(&s[offset/8])), n))
}

func (b *bench) slowest(step func(n int), n, calls int) float64 {
	check(b.Barrier())
	start := time.Now()
	for range calls {
		step(n)
	}
	return must(mpi.AllreduceValue(b.Comm, time.Since(start).Seconds()/float64(calls), mpi.Max))
}

func (b *bench) report(name string, n int, step func(n int)) {
	clear(b.in)
	b.slowest(step, n, 3)
	calls, best := int(roundTime.Seconds()/(b.slowest(step, n, 10)+1e-8))+1, math.Inf(1)
	for range rounds {
		best = min(best, b.slowest(step, n, calls))
	}
	if b.Rank() == 0 {
		fmt.Printf("%s %d %.4f us\n", name, n, best*1e6)
	}
}

var sizes = []int{8, 4096, 256 << 10}

func (b *bench) sized(name string, step func(n int)) {
	for _, n := range sizes {
		b.report(name, n, step)
	}
}
