package shm

import (
	"encoding/binary"
	"errors"
	"os"
	"strings"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gompirun/gompi/internal/hostmem"
	"github.com/gompirun/gompi/internal/transport"
)

// shareFrom is the size from which a second core repays its system call.
const shareFrom = 32 << 10

// underValgrind keeps other processes from writing to this one, since memcheck would take those bytes for unset.
var underValgrind = strings.Contains(os.Getenv("LD_PRELOAD"), "vgpreload")

// share lets an idle sender write half of a message while the receiver reads the other.
type share struct {
	state                  atomic.Uint64
	from, to, length, flag uintptr // from is in the sender's memory; to and flag, which is state, in the receiver's
}

const (
	shareNone uint64 = iota
	shareTaken
	shareWritten
	shareOffered // plus the sender's rank
)

// pendingFetch is what remains to be checked of a Fetch when its share has been written.
type pendingFetch struct {
	pending  bool
	halfRead bool
	recalls  uint32
}

func (w *writer) Lend(data []byte) (loan transport.Loan, ok bool) {
	binary.LittleEndian.PutUint64(loan[:], uint64(hostmem.SpanOf(data).Address))
	binary.LittleEndian.PutUint32(loan[8:], w.theirs.recallsOf(w.transport.self.Rank).Load())
	return loan, w.theirs.fetchDenied.Load() == 0
}

func (w *writer) Recall() { w.theirs.recallsOf(w.transport.self.Rank).Add(1) }

var written = shareWritten

func (w *writer) Help() bool {
	s, offer := &w.theirs.share, shareOffered+uint64(w.transport.self.Rank)
	if s.state.Load() != offer || w.helpDenied || !s.state.CompareAndSwap(offer, shareTaken) {
		return false
	}
	// The kernel stores the new state too, so that a sender stopped during the copy holds nobody up.
	local := [2]hostmem.Span{{Address: s.from, Length: s.length}, {Address: uintptr(unsafe.Pointer(&written)), Length: 8}}
	remote := [2]hostmem.Span{{Address: s.to, Length: s.length}, {Address: s.flag, Length: 8}}
	if w.pid.Scatter(local[:], remote[:]) != nil {
		w.helpDenied = true
		s.state.Store(shareNone)
	}
	return true
}

func (r *reader) Fetch(loan transport.Loan, offset int, dst []byte, mayShare bool) transport.Outcome {
	own := &r.transport.own
	from, recalls := uintptr(binary.LittleEndian.Uint64(loan[:]))+uintptr(offset), binary.LittleEndian.Uint32(loan[8:])
	if own.fetchDenied.Load() != 0 {
		return transport.FetchFailed
	}
	if len(dst) < shareFrom || !mayShare || underValgrind {
		return r.outcome(r.readAcross(from, dst), recalls)
	}
	half := len(dst) / 2 &^ 4095
	s, offer := &own.share, shareOffered+uint64(r.sender.Rank)
	s.from, s.to, s.length = from+uintptr(half), hostmem.SpanOf(dst[half:]).Address, uintptr(len(dst)-half)
	s.flag = uintptr(unsafe.Pointer(&s.state))
	s.state.Store(offer)
	halfRead := r.readAcross(from, dst[:half])
	if s.state.CompareAndSwap(offer, shareNone) || s.state.Load() == shareNone {
		return r.outcome(halfRead && r.readAcross(from+uintptr(half), dst[half:]), recalls)
	}
	r.fetch = pendingFetch{halfRead: halfRead, recalls: recalls}
	return r.Settle()
}

func (r *reader) Settle() transport.Outcome {
	state := r.transport.own.share.state.Load()
	if r.fetch.pending = state == shareTaken; r.fetch.pending {
		return transport.FetchPending
	}
	return r.outcome(r.fetch.halfRead && state == shareWritten, r.fetch.recalls)
}

// outcome fails a copy from a buffer that its owner has taken back meanwhile.
func (r *reader) outcome(copied bool, recalls uint32) transport.Outcome {
	if copied && r.transport.own.recallsOf(r.sender.Rank).Load() == recalls {
		return transport.Fetched
	}
	return transport.FetchFailed
}

func (r *reader) readAcross(from uintptr, dst []byte) bool {
	err := r.pid.Read(dst, hostmem.Span{Address: from, Length: uintptr(len(dst))})
	// A fault is one recalled or odd buffer, and a missing process has died. Anything else is policy.
	if err != nil && !errors.Is(err, unix.EFAULT) && (r.pid == 0 || !errors.Is(err, unix.ESRCH)) {
		r.transport.own.fetchDenied.Store(1)
	}
	return err == nil
}
