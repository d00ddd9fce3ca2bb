package shm

import (
	"encoding/binary"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gompirun/gompi/internal/transport"
)

// shareFrom is the size from which a second core repays its system call.
const shareFrom = 32 << 10

// share lets an idle sender write half of a message while the receiver reads the other.
// Fetch does not return while the sender may still write, so the receive stays free to be abandoned.
type share struct {
	state                  atomic.Uint64
	from, to, length, flag uint64 // from is in the sender's memory; to and flag, which is state, in the receiver's
}

const (
	shareNone uint64 = iota
	shareOffered
	shareTaken
	shareWritten
)

func address(b []byte) uint64 { return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(b)))) }

// span is an iovec that holds no Go pointer. The engine keeps the buffers alive, and on the heap.
type span struct{ base, length uint64 }

func copyAcross(call uintptr, pid int, local, remote []span) (uint64, unix.Errno) {
	n, _, errno := unix.RawSyscall6(call, uintptr(pid),
		uintptr(unsafe.Pointer(&local[0])), uintptr(len(local)), uintptr(unsafe.Pointer(&remote[0])), uintptr(len(remote)), 0)
	return uint64(n), errno
}

func (w *writer) Lend(data []byte) (loan transport.Loan, ok bool) {
	binary.LittleEndian.PutUint64(loan[:], address(data))
	binary.LittleEndian.PutUint32(loan[8:], w.recalls.Load())
	return loan, w.fetchDenied.Load() == 0
}

func (w *writer) Recall() { w.recalls.Add(1) }

var written = shareWritten

func (w *writer) Help() bool {
	s := &w.share
	if s.state.Load() != shareOffered || w.helpDenied || !s.state.CompareAndSwap(shareOffered, shareTaken) {
		return false
	}
	// The kernel stores the new state too, so that a sender stopped during the copy holds nobody up.
	local := [2]span{{s.from, s.length}, {uint64(uintptr(unsafe.Pointer(&written))), 8}}
	remote := [2]span{{s.to, s.length}, {s.flag, 8}}
	if n, errno := copyAcross(unix.SYS_PROCESS_VM_WRITEV, w.pid, local[:], remote[:]); errno != 0 || n != local[0].length+8 {
		w.helpDenied = true
		s.state.Store(shareNone)
	}
	return true
}

func (r *reader) Fetch(loan transport.Loan, offset int, dst []byte) bool {
	if r.fetchDenied.Load() != 0 {
		return false
	}
	from := binary.LittleEndian.Uint64(loan[:]) + uint64(offset)
	var ok bool
	if len(dst) < shareFrom {
		ok = r.readAcross(from, dst)
	} else {
		half := len(dst) / 2 &^ 4095
		s := &r.share
		s.from, s.to, s.length = from+uint64(half), address(dst[half:]), uint64(len(dst)-half)
		s.flag = uint64(uintptr(unsafe.Pointer(&s.state)))
		s.state.Store(shareOffered)
		ok = r.readAcross(from, dst[:half])
		ok = (r.awaitShare() || ok && r.readAcross(from+uint64(half), dst[half:])) && ok
	}
	return ok && r.recalls.Load() == binary.LittleEndian.Uint32(loan[8:])
}

func (r *reader) readAcross(from uint64, dst []byte) bool {
	local, remote := [1]span{{address(dst), uint64(len(dst))}}, [1]span{{from, uint64(len(dst))}}
	n, errno := copyAcross(unix.SYS_PROCESS_VM_READV, r.pid, local[:], remote[:])
	if errno != 0 && errno != unix.EFAULT { // a fault is one recalled or odd buffer, not a policy
		r.fetchDenied.Store(1)
	}
	return errno == 0 && n == uint64(len(dst))
}

// awaitShare takes the offer back, or waits for the sender that took it. It reports whether the share is written.
func (r *reader) awaitShare() bool {
	const spins, yields = 20000, 2000
	state := &r.share.state
	if state.CompareAndSwap(shareOffered, shareNone) {
		return false
	}
	for round := 0; state.Load() == shareTaken && r.gone == nil; round++ {
		switch {
		case round > spins+yields:
			time.Sleep(time.Millisecond)
			_ = r.listen() // sets gone
		case round > spins:
			_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0)
		}
	}
	return state.Load() == shareWritten
}
