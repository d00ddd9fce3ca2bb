// Command tasks measures the task pool. make bench-tasks runs it in each of its modes.
package main

import (
	"flag"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/gompirun/gompi/mpi/tasks"
	"github.com/gompirun/gompi/mpi/tasks/journal"
)

var (
	mode   = flag.String("mode", "empty", "empty: tasks a second; queued: memory; busy: the use of workers; deep: an error under nested tasks; shared: one input for many; large: results of 2 MiB")
	count  = flag.Int("tasks", 1_000_000, "how many")
	path   = flag.String("journal", "", "a new `file` for the journal")
	length = flag.Duration("length", 10*time.Millisecond, "of a busy task")
	slow   = flag.String("slow", "", "a `facet` on which busy tasks take three times as long")
	sleep  = flag.Bool("sleep", false, "busy tasks sleep, for a machine with fewer cores than ranks")
)

func main() {
	flag.Parse()
	modes := map[string]func(*tasks.Task) error{
		"empty": emptyTasks, "queued": queuedTasks, "busy": busyTasks,
		"deep": deepError, "shared": sharedInput, "large": largeResults,
	}
	var start time.Time
	var first bool
	tasks.Main(func(t *tasks.Task) error {
		if modes[*mode] == nil {
			return fmt.Errorf("there is no mode %q", *mode)
		}
		start, first = time.Now(), true
		return modes[*mode](t)
	}, journal.File(*path))
	// This includes the journal's last commit, and the end of the job.
	if first && *mode == "empty" {
		fmt.Printf("%d empty tasks, journal %t: %.0f a second\n", *count, *path != "", float64(*count)/time.Since(start).Seconds())
	}
}

var empty = tasks.Register("empty", func(_ *tasks.Task, i int) (int, error) { return i, nil })

func emptyTasks(t *tasks.Task) error {
	return check(submit(t, empty))
}

func submit[R any](t *tasks.Task, f *tasks.Func[int, R]) []tasks.Future[R] {
	futures := make([]tasks.Future[R], *count)
	for i := range futures {
		futures[i] = f.Submit(t, i)
	}
	return futures
}

func check(futures []tasks.Future[int]) error {
	for i, f := range futures {
		if got, err := f.Get(); err != nil || got != i {
			return fmt.Errorf("task %d gave %d: %w", i, got, err)
		}
	}
	return nil
}

var (
	allQueued = make(chan struct{})
	// gate keeps every rank busy until the driver has queued all the other tasks.
	gate = tasks.Register("gate", func(t *tasks.Task, _ int) (int, error) {
		if t.Comm().World().Rank() == 0 {
			<-allQueued
		}
		return 0, t.Comm().Barrier()
	})
)

func queuedTasks(t *tasks.Task) error {
	gate.Submit(t, 0, tasks.Ranks(t.Comm().World().Size()))
	futures := submit(t, empty)
	queued := peakMiB()
	close(allQueued)
	err := check(futures)
	fmt.Printf("%d queued tasks: %d MiB resident on the first rank, and at most %d MiB until all had run\n", *count, queued, peakMiB())
	return err
}

func peakMiB() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // the arguments are valid
	if runtime.GOOS == "darwin" {
		return usage.Maxrss >> 20
	}
	return usage.Maxrss >> 10
}

// Stint is where a busy task ran, and for how long.
type Stint struct {
	Facet string
	Time  time.Duration
}

var busy = tasks.Register("busy", func(t *tasks.Task, _ int) (Stint, error) {
	place, duration := t.Comm().World().Place(), *length
	if *slow != "" && place.FacetName == *slow {
		duration *= 3
	}
	start := time.Now()
	if *sleep {
		time.Sleep(duration)
	}
	for time.Since(start) < duration {
	}
	return Stint{place.FacetName, duration}, nil
})

// busyTasks credits each task with its nominal length, over the whole time from the first Submit to the last Get.
func busyTasks(t *tasks.Task) error {
	all, err := t.Comm().World().Port("all")
	if err != nil {
		return err
	}
	start := time.Now()
	stints, err := tasks.GetAll(submit(t, busy))
	if err != nil {
		return err
	}
	elapsed := time.Since(start)
	var work time.Duration
	shares := map[string]int{}
	for _, stint := range stints {
		work += stint.Time
		shares[stint.Facet]++
	}
	fmt.Printf("%d tasks of %v in %.2f s: %d workers %.1f%% busy", *count, *length, elapsed.Seconds(), all.Size(), 100*work.Seconds()/elapsed.Seconds()/float64(all.Size()))
	for _, facet := range slices.Sorted(maps.Keys(shares)) {
		fmt.Printf("; %s ran %.1f%%", facet, 100*float64(shares[facet])/float64(*count))
	}
	fmt.Println()
	return nil
}
