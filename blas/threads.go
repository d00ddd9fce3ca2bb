package blas

// Threads share a product by claiming rectangles of C. Each packs for itself,
// so there is no barrier, and a thread that is slow or late just claims fewer.

import (
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gompirun/gompi/blas/internal/kernel"
	"github.com/gompirun/gompi/internal/threads"
)

const (
	// workPerThread is the least work that repays a thread, in multiplications
	// times bytes per element: some 15 µs with AVX-512.
	workPerThread = 8 << 20
	// packingCost is what fetching an element of A or B costs, in multiplications.
	packingCost = 16
	// linger is how long a thread polls before it sleeps. Waking one takes about
	// as long, which is more than a small product does.
	linger = 100 * time.Microsecond
)

// threadsFor returns how many threads an m×n×k product can keep busy.
func threadsFor[T kernel.Float](m, n, k int) int {
	work := float64(max(m, packingCost)) * float64(max(n, packingCost)) * float64(k) * float64(sizeOf[T]())
	if work < 2*workPerThread {
		return 1
	}
	return int(min(work/workPerThread, float64(threads.Count())))
}

func (mu *multiplier[T]) multiply(p *product[T]) {
	if count := threadsFor[T](p.m, p.n, p.k); count > 1 {
		mu.parallel(*p, count)
	} else {
		mu.serial(p, nil)
	}
}

func (mu *multiplier[T]) parallel(p product[T], threads int) {
	mu.inRectangles(&p, threads, func(i, j, m, n int) {
		part := p.part(i, j, m, n)
		mu.serial(&part, nil)
	})
}

// inRectangles has threads compute the rectangles of C. Those at its edges may reach past it.
func (mu *multiplier[T]) inRectangles(p *product[T], threads int, compute func(i, j, m, n int)) {
	rows, cols := mu.grid(p, threads)
	share(rows.pieces*cols.pieces, threads, func(task int) {
		i, m := rows.piece(task % rows.pieces)
		j, n := cols.piece(task / rows.pieces)
		compute(i, j, m, n)
	})
}

// grid returns the cuts through C that let the threads finish soonest.
func (mu *multiplier[T]) grid(p *product[T], threads int) (rows, cols cut) {
	least := math.Inf(1)
	for down := 1; down <= threads; down++ {
		r, c := newCut(p.m, mu.MR, down), newCut(p.n, mu.NR, threads/down)
		if cost := float64(r.longest()+packingCost) * float64(c.longest()+packingCost); cost < least {
			least, rows, cols = cost, r, c
		}
	}
	// Cutting between blocks of A costs nothing, nor between those of B unless A has to be packed.
	rows = newCut(p.m, mu.MR, rows.pieces*ceilDiv(rows.longest(), mu.MC))
	if !p.a.transposed {
		_, nc := blockOfB(mu.Kernel, p.k)
		cols = newCut(p.n, mu.NR, cols.pieces*ceilDiv(cols.longest(), max(nc, mu.TaskCols)))
	}
	return rows, cols
}

// A cut divides whole units as evenly as it can, with the longer pieces first.
type cut struct{ units, unit, pieces int }

func newCut(length, unit, pieces int) cut {
	units := ceilDiv(length, unit)
	return cut{units, unit, min(pieces, units)}
}

func (c cut) piece(i int) (start, length int) {
	each, longer := c.units/c.pieces, c.units%c.pieces
	start = i*each + min(i, longer)
	if i < longer {
		each++
	}
	return start * c.unit, each * c.unit
}

func (c cut) longest() int { return ceilDiv(c.units, c.pieces) * c.unit }

// A job is a number of tasks, which threads claim one at a time.
type job struct {
	run        func(task int)
	tasks      int64
	claimed    atomic.Int64
	finished   atomic.Int64
	seats      atomic.Int64 // for lingering helpers
	unfinished sync.WaitGroup
}

var (
	offered   atomic.Pointer[job] // the latest job, while it has tasks to claim
	lingering atomic.Int64        // helpers that poll offered
)

// share calls run for each task, on the calling goroutine and threads-1 helpers.
func share(tasks, threads int, run func(task int)) {
	if threads == 1 {
		for task := range tasks {
			run(task)
		}
		return
	}
	j := &job{run: run, tasks: int64(tasks)}
	j.unfinished.Add(tasks)
	helpers := int64(min(threads, tasks) - 1)
	waiting := min(helpers, lingering.Load())
	j.seats.Store(waiting)
	offered.Store(j)
	for range helpers - waiting {
		go help(j)
	}
	j.work()
	offered.CompareAndSwap(j, nil)
	if !poll(func() bool { return j.finished.Load() == j.tasks }) {
		j.unfinished.Wait()
	}
}

func (j *job) work() {
	for {
		task := j.claimed.Add(1) - 1
		if task >= j.tasks {
			return
		}
		// A helper that was counted on may have left, or gone to another job.
		if task > 0 && j.seats.Load() > 0 && lingering.Load() == 0 && j.seats.Add(-1) >= 0 {
			go help(j)
		}
		j.run(int(task))
		j.finished.Add(1)
		j.unfinished.Done()
	}
}

// help works on j, and then on any job that follows closely.
func help(j *job) {
	for found := true; found; {
		j.work()
		lingering.Add(1)
		found = poll(func() bool {
			j = offered.Load()
			return j != nil && j.seats.Load() > 0 && j.seats.Add(-1) >= 0
		})
		lingering.Add(-1)
	}
}

// poll reports whether done came true within the time to linger.
func poll(done func() bool) bool {
	for start := time.Now(); !done(); runtime.Gosched() {
		if time.Since(start) > linger {
			return false
		}
	}
	return true
}
