package host

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/test/testkit"
)

// programs are what the test binary runs as a rank.
var programs = map[string]func(*mpi.World) error{
	"exchange": exchange,
	"alltoall": allToAll,
	"funnel":   funnel,
	"killed":   killedWhileWriting,
	"paused":   paused,
	"overlap":  overlap,
	"flood":    flood,
	"blocked":  blocked,
	"steady":   steady,
	"lockstep": lockstep,

	"spawn":           spawnInTurn,
	"child":           spawned,
	"generations":     generations,
	"server":          serve,
	"client":          client,
	"bereaved server": serveOneThatDies,
	"dying client":    clientThatDies,
}

var options = map[string][]mpi.Option{"killed": {mpi.WithSurvival()}}

var deniable = map[string]uint32{
	"process_vm_readv":  unix.SYS_PROCESS_VM_READV,
	"process_vm_writev": unix.SYS_PROCESS_VM_WRITEV,
	"memfd_create":      unix.SYS_MEMFD_CREATE,
	"fallocate":         unix.SYS_FALLOCATE,
}

// deny makes a system call fail in this process, as a container's policy would.
func deny(call uint32) error {
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: call, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return errno
	}
	return nil
}

// runRank runs a program, and checks that Finalize leaves nothing of the world behind.
func runRank(name string) error {
	if call, ok := deniable[os.Getenv("DENY")]; ok {
		if err := deny(call); err != nil {
			return err
		}
	}
	time.Sleep(time.Nanosecond) // the runtime opens its poller with the first timer
	goroutines, descriptors := runtime.NumGoroutine(), openFiles()
	w, err := mpi.Init(context.Background(), options[name]...)
	if err != nil {
		return err
	}
	if err := programs[name](w); err != nil {
		return err
	}
	if err := w.Finalize(); err != nil {
		return err
	}
	for deadline := time.Now().Add(time.Minute); runtime.NumGoroutine() > goroutines; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			return fmt.Errorf("%d goroutines outlive the world", runtime.NumGoroutine()-goroutines)
		}
	}
	if left := openFiles() - descriptors; left > 0 || mappedSegments() > 0 {
		return fmt.Errorf("%d descriptors and %d segments outlive the world", left, mappedSegments())
	}
	return nil
}

func openFiles() int {
	entries, _ := os.ReadDir("/proc/self/fd")
	return len(entries)
}

func mappedSegments() int {
	maps, _ := os.ReadFile("/proc/self/maps")
	return bytes.Count(maps, []byte("gompi-shared"))
}

func peakMemory() int {
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	kib, _ := strconv.Atoi(strings.Fields(rest)[0])
	return kib << 10
}

func filled(n, seed int) []byte {
	return bytes.Repeat([]byte(fmt.Sprintf("%6d|", seed)), n/7+1)[:n]
}

func exchange(w *mpi.World) error {
	all, err := w.Port("all")
	if err != nil {
		return err
	}
	next, prev := (all.Rank()+1)%all.Size(), (all.Rank()+all.Size()-1)%all.Size()
	for _, n := range []int{8, 5000, 100_000, 9 << 20, 100_000} {
		got := make([]byte, n)
		if _, err := all.Sendrecv(mpi.Slice(filled(n, all.Rank())), next, 0, mpi.Slice(got), prev, 0); err != nil {
			return err
		}
		if !bytes.Equal(got, filled(n, prev)) {
			return fmt.Errorf("wrong message of %d bytes", n)
		}
	}
	return nil
}

// overlap computes until the message is there. Both ranks watch for it without any MPI call:
// the receiver in its buffer, the sender in a file that the receiver then makes.
func overlap(w *mpi.World) error {
	const size = 64 << 20
	flag := os.Getenv("FLAG")
	data, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE) // unseen by the race detector
	if err != nil {
		return err
	}
	want := filled(size, 1)
	var request mpi.Request
	arrived := func() bool { return bytes.Equal(data[size-64:], want[size-64:]) }
	if w.Rank() == 0 {
		request = w.Isend(mpi.Slice(want), 1, 0)
		arrived = func() bool { _, err := os.Stat(flag); return err == nil }
	} else {
		request = w.Irecv(mpi.Slice(data), 0, 0)
	}
	for deadline := time.Now().Add(2 * time.Minute); !arrived(); {
		for start := time.Now(); time.Since(start) < 20*time.Millisecond; {
		}
		if time.Now().After(deadline) {
			return errors.New("the message did not move while the ranks computed")
		}
	}
	if err := os.WriteFile(flag, nil, 0o600); err != nil {
		return err
	}
	if _, err := request.Wait(); err != nil {
		return err
	}
	if w.Rank() == 1 && !bytes.Equal(data, want) {
		return errors.New("wrong message")
	}
	return nil
}

func flood(w *mpi.World) error {
	all, err := w.Port("all")
	if err != nil {
		return err
	}
	var message [512]int64
	messages := 256 << 20 / unsafe.Sizeof(message)
	if testkit.Full() {
		messages = 4 << 30 / unsafe.Sizeof(message)
	}
	before := peakMemory()
	if all.Rank() == 1 {
		time.Sleep(time.Second)
	}
	for i := range int64(messages) {
		if all.Rank() == 0 {
			message[511] = i
			err = all.Send(mpi.Value(&message), 1, 0)
		} else {
			_, err = all.Recv(mpi.Value(&message), 0, 0)
		}
		if err != nil || message[511] != i {
			return fmt.Errorf("message %d is numbered %d (%w)", i, message[511], err)
		}
	}
	if growth := peakMemory() - before; growth >= 128<<20 {
		return fmt.Errorf("grew by %d MiB", growth>>20)
	}
	return nil
}

// blocked compares processor time with time passed, which a busy machine only lowers.
func blocked(w *mpi.World) error {
	if err := w.Barrier(); err != nil {
		return err
	}
	if w.Rank() == 0 {
		time.Sleep(2 * time.Second)
		return w.Barrier()
	}
	used := func() time.Duration {
		var usage unix.Rusage
		_ = unix.Getrusage(unix.RUSAGE_SELF, &usage)
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	before := used()
	if err := w.Barrier(); err != nil {
		return err
	}
	if spent := used() - before; spent > 40*time.Millisecond {
		return fmt.Errorf("used %v of a core in two seconds of waiting", spent)
	}
	return nil
}
