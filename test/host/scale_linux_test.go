package host

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gompirun/gompi/mpi"
)

// ownSharedMemory adds up the pages of the segments that this rank has made.
func ownSharedMemory() (total int) {
	descriptors, _ := filepath.Glob("/proc/self/fd/*")
	for _, fd := range descriptors {
		var stat syscall.Stat_t
		if target, _ := os.Readlink(fd); strings.Contains(target, "gompi-shared") && syscall.Stat(fd, &stat) == nil {
			total += int(stat.Blocks) * 512
		}
	}
	return total
}

// allToAll has every pair of a host exchange messages.
func allToAll(w *mpi.World) error {
	n, me := w.Size(), w.Rank()
	got := make([]byte, 3000)
	for step := 1; step < n; step++ {
		from := (me + n - step) % n
		if _, err := w.Sendrecv(mpi.Slice(filled(len(got), me)), (me+step)%n, 0, mpi.Slice(got), from, 0); err != nil || !bytes.Equal(got, filled(len(got), from)) {
			return fmt.Errorf("wrong message from rank %d (%w)", from, err)
		}
	}
	total, err := mpi.AllreduceValue(w.Comm, ownSharedMemory(), mpi.Sum)
	if err != nil || total == 0 || total >= n*2<<20 {
		return fmt.Errorf("%d ranks share %d MiB (%w)", n, total>>20, err)
	}
	return nil
}

// funnel has all other ranks flood rank 0, which at first does not receive.
func funnel(w *mpi.World) error {
	const messages = 600
	data := make([]byte, 64<<10)
	for i := 0; w.Rank() > 0 && i < messages; i++ {
		if err := w.Send(mpi.Slice(data), 0, 0); err != nil {
			return err
		}
	}
	if w.Rank() > 0 {
		return nil
	}
	time.Sleep(2 * time.Second)
	for from := w.Size() - 1; from > 0; from-- { // one at a time, so that the others fill all the room that there is
		for range messages {
			if _, err := w.Recv(mpi.Slice(data), from, 0); err != nil {
				return err
			}
		}
	}
	if peak := peakMemory(); peak >= 128<<20 {
		return fmt.Errorf("it took %d MiB", peak>>20)
	}
	return nil
}

// killedWhileWriting has all but two ranks die in the midst of sending to rank 0, which must go on hearing from rank 1.
func killedWhileWriting(w *mpi.World) error {
	data := make([]byte, 20_000)
	if err := w.Barrier(); err != nil && !errors.Is(err, mpi.ErrProcFailed) {
		return err
	}
	switch w.Rank() {
	case 0:
		for from := 2; from < w.Size(); {
			if _, err := w.Recv(mpi.Slice(data), from, 0); errors.Is(err, mpi.ErrProcFailed) {
				from++
			} else if err != nil {
				return err
			}
		}
		for i := range 100 {
			if _, err := w.Recv(mpi.Slice(data), 1, 0); err != nil || !bytes.Equal(data, filled(len(data), i)) {
				return fmt.Errorf("wrong message %d (%w)", i, err)
			}
		}
	case 1:
		for i := range 100 {
			if err := w.Send(mpi.Slice(filled(len(data), i)), 0, 0); err != nil {
				return err
			}
		}
	default:
		time.AfterFunc(time.Duration(w.Rank())*10*time.Millisecond, w.Kill)
		for w.Send(mpi.Slice(data), 0, 0) == nil {
		}
		return errors.New("a send to a living rank failed")
	}
	return nil
}

// paused stops rank 1 for PAUSE before it has a connection, as a debugger would.
func paused(w *mpi.World) error {
	pause, _ := time.ParseDuration(os.Getenv("PAUSE"))
	flag := os.Getenv("FLAG")
	if w.Rank() == 1 {
		if err := errors.Join(os.WriteFile(flag+".new", fmt.Append(nil, os.Getpid()), 0o600), os.Rename(flag+".new", flag)); err != nil {
			return err
		}
		awaitFile(flag + ".stopped")
		return exchange(w)
	}
	var pid int
	if _, err := fmt.Sscan(string(awaitFile(flag)), &pid); err != nil {
		return err
	}
	if err := errors.Join(syscall.Kill(pid, syscall.SIGSTOP), os.WriteFile(flag+".stopped", nil, 0o600)); err != nil {
		return err
	}
	time.AfterFunc(pause, func() { _ = syscall.Kill(pid, syscall.SIGCONT) })
	return exchange(w)
}
