// Command probe exercises the path between the first ranks of two facets.
//
//	probe stream [-time D] [-both] [-pause D]   checksummed messages, until D has passed or the file "stop" exists
//	probe busy -time D                          round trips beside a stream from each other rank
//	probe latency                               1 MiB one way, and an 8-byte allreduce over all ranks
//	probe overlap                               an Iallreduce alone, and beside a computation
package main

import (
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gompirun/gompi/mpi"
)

var (
	span  = flag.Duration("time", time.Hour, "how long to stream")
	both  = flag.Bool("both", false, "stream in both directions")
	pause = flag.Duration("pause", 0, "stay idle for this long after the first message")
)

const (
	messageSize = 1 << 20
	// A message opens with the checksum of the rest, and then its number.
	numberAt = 4
	tagData  = 0
	tagEnd   = 1
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func main() {
	mpi.Main(func(w *mpi.World) error {
		if len(os.Args) < 2 {
			return errors.New("usage: probe stream|busy|latency|overlap [flags]")
		}
		if err := flag.CommandLine.Parse(os.Args[2:]); err != nil {
			return err
		}
		all, err := w.Port("all")
		if err != nil {
			return err
		}
		if err := all.Barrier(); err != nil {
			return err
		}
		switch os.Args[1] {
		case "latency":
			return latency(all, w.Rank() == 0)
		case "overlap":
			return overlap(all.Comm)
		case "busy":
			return busy(all, w.Rank())
		}
		var directions errgroup.Group
		other := all.At(1-all.Facet(), 0)
		if w.Rank() == 0 && (all.Facet() == 0 || *both) {
			directions.Go(func() error { return send(all.Comm, other) })
		}
		if w.Rank() == 0 && (all.Facet() == 1 || *both) {
			directions.Go(func() error { return receive(all.Comm, other) })
		}
		if err := directions.Wait(); err != nil {
			return err
		}
		var usage syscall.Rusage
		err = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		fmt.Printf("facet %d used %.3f s of CPU\n", all.Facet(), time.Duration(usage.Utime.Nano()+usage.Stime.Nano()).Seconds())
		return err
	})
}

func send(c *mpi.Comm, to int) error {
	message := make([]byte, messageSize)
	_, _ = rand.NewChaCha8([32]byte{}).Read(message)
	for number, began := uint64(0), time.Now(); ; number++ {
		binary.LittleEndian.PutUint64(message[numberAt:], number)
		binary.LittleEndian.PutUint32(message, crc32.Checksum(message[numberAt:], castagnoli))
		if _, err := os.Stat("stop"); err == nil || time.Since(began) > *span {
			return c.Send(mpi.Slice(message), to, tagEnd)
		}
		if err := c.Send(mpi.Slice(message), to, tagData); err != nil {
			return err
		}
		if number == 0 {
			time.Sleep(*pause)
		}
	}
}

func receive(c *mpi.Comm, from int) error {
	message := make([]byte, messageSize)
	began := time.Now()
	var reported time.Time
	for number := uint64(0); ; number++ {
		status, err := c.Recv(mpi.Slice(message), from, mpi.AnyTag)
		if err != nil {
			return err
		}
		if got := binary.LittleEndian.Uint64(message[numberAt:]); got != number {
			return fmt.Errorf("message %d came in place of %d", got, number)
		}
		if binary.LittleEndian.Uint32(message) != crc32.Checksum(message[numberAt:], castagnoli) {
			return fmt.Errorf("message %d is corrupt", number)
		}
		if status.Tag == tagEnd {
			fmt.Printf("in all %d MiB, goodput %.1f Mbit/s\n", number+1, float64(number+1)*messageSize*8/time.Since(began).Seconds()/1e6)
			return nil
		}
		if time.Since(reported) > time.Second {
			fmt.Printf("got %d MiB after %.1f s\n", number+1, time.Since(began).Seconds())
			reported = time.Now()
		}
	}
}

func latency(all *mpi.Port, first bool) error {
	message, other := mpi.Slice(make([]byte, messageSize)), all.At(1-all.Facet(), 0)
	steps := []func() error{
		func() error { return all.Send(message, other, tagData) },
		func() error { _, err := all.Recv(message, other, tagData); return err },
	}
	if all.Facet() == 1 {
		slices.Reverse(steps)
	}
	if first {
		roundTrip, err := median(1, func() error { return errors.Join(steps[0](), steps[1]()) })
		if err != nil {
			return err
		}
		if all.Rank() == 0 {
			fmt.Printf("one-way %.2f ms\n", roundTrip/2)
		}
	}
	// Facets that start a step apart take turns to wait, so single calls would mislead.
	each, err := median(4, func() error { _, err := mpi.AllreduceValue(all.Comm, 1.0, mpi.Sum); return err })
	if all.Rank() == 0 {
		fmt.Printf("allreduce %.2f ms\n", each)
	}
	return err
}

// median returns the milliseconds that step takes, timing it in groups.
func median(group int, step func() error) (float64, error) {
	times := make([]float64, 21)
	for i := range times {
		began := time.Now()
		for range group {
			if err := step(); err != nil {
				return 0, err
			}
		}
		times[i] = time.Since(began).Seconds() * 1e3 / float64(group)
	}
	slices.Sort(times)
	return times[len(times)/2], nil
}
