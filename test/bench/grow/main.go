// Command grow has N goroutine ranks make the usual set-up calls, and prints the CPU time and memory that it took.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"syscall"
	"time"

	"github.com/gompirun/gompi/mpi"
)

func main() {
	n := flag.Int("n", 4096, "the number of ranks")
	flag.Parse()
	if err := mpi.Run(context.Background(), *n, setUp, mpi.WithSurvival()); err != nil {
		log.Fatal(err)
	}
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	cpu := time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	fmt.Printf("%d ranks: %.2f s of CPU, %d MiB\n", *n, cpu.Seconds(), usage.Maxrss>>10) // Linux counts KiB
}

func setUp(w *mpi.World) error {
	c, err := w.Dup()
	if err != nil {
		return err
	}
	if c, err = c.Shrink(); err != nil {
		return err
	}
	ranks, err := mpi.AllreduceValue(c, 1, mpi.Sum)
	if err != nil {
		return err
	}
	right, err := c.Agree(ranks == w.Size())
	if err == nil && !right {
		err = fmt.Errorf("%d of %d ranks were counted", ranks, w.Size())
	}
	return err
}
