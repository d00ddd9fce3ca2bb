package shm

import (
	"errors"
	"io"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gompirun/gompi/internal/transport/poller"
	"github.com/gompirun/gompi/internal/transport/socket"
)

const (
	cacheLine  = 64
	slotCount  = 256
	inlineSize = cacheLine - 8
)

// slot announces the next bytes of the stream: those in it, then those in the data area.
// A small message and the word that announces it cross between cores as one cache line.
type slot struct {
	number       atomic.Uint32 // 1 + how many slots came before; stored last
	inlineLength uint16
	dataLength   uint16
	inline       [inlineSize]byte
}

// shared opens a ring's memory. Groups that change at different times are two
// lines apart, since processors fetch lines in pairs.
type shared struct {
	// These seldom change. They must come first: the compiler's nil checks load the first byte.
	readerAsleep, writerAsleep atomic.Uint32
	fetchDenied                atomic.Uint32 // the reader may not read the writer's memory
	recalls                    atomic.Uint32 // voids the loans made before it grew
	_                          [2*cacheLine - 16]byte

	// How far the reader has come: slots in the high half, bytes of data in the low.
	consumed atomic.Uint64
	_        [2*cacheLine - 8]byte

	share share
	_     [2*cacheLine - unsafe.Sizeof(share{})]byte

	slots [slotCount]slot
}

// dataOffset is where the data area starts, on a page of its own.
const dataOffset = (int(unsafe.Sizeof(shared{})) + 4095) &^ 4095

type ring struct {
	*shared
	data   []byte // its length is a power of two
	memory []byte
}

func createRing(dataSize int) (ring, int, error) {
	fd, err := unix.MemfdCreate("gompi-ring", unix.MFD_CLOEXEC)
	if err != nil {
		return ring{}, 0, err
	}
	// Taking the pages now turns a shortage into an error, rather than a later SIGBUS.
	for err = unix.EINTR; errors.Is(err, unix.EINTR); { // older kernels give up at any signal
		err = unix.Fallocate(fd, 0, 0, int64(dataOffset+dataSize))
	}
	var r ring
	if err == nil {
		r, err = mapRing(fd)
	}
	if err != nil {
		unix.Close(fd)
	}
	return r, fd, err
}

func mapRing(fd int) (ring, error) {
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return ring{}, err
	}
	memory, err := unix.Mmap(fd, 0, int(stat.Size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return ring{}, err
	}
	return ring{shared: (*shared)(unsafe.Pointer(&memory[0])), data: memory[dataOffset:], memory: memory}, nil
}

func (r *ring) unmap() {
	if r.memory != nil {
		_ = unix.Munmap(r.memory) // fails only for memory that is not mapped
		*r = ring{}
	}
}

// end is what a ring's reader and writer have in common.
type end struct {
	ring
	bell *poller.Watch
	pid  int // of the other end; 0 if it is in another PID namespace
	gone error

	// How many slots and bytes of data this end has passed. Both wrap.
	slotsPassed, dataPassed uint32
	// What this end last stored in consumed, or loaded from it.
	slotsFreed, dataFreed uint32
}

func newEnd(r ring, bell *poller.Watch) end {
	e := end{ring: r, bell: bell}
	if peer, err := unix.GetsockoptUcred(bell.FD, unix.SOL_SOCKET, unix.SO_PEERCRED); err == nil {
		e.pid = int(peer.Pid)
	}
	return e
}

func (e *end) nextSlot() *slot { return &e.slots[e.slotsPassed%slotCount] }

// nextData returns the data area from this end's position to where it wraps.
func (e *end) nextData() []byte { return e.data[int(e.dataPassed)&(len(e.data)-1):] }

func (e *end) pass(dataLength int) {
	e.slotsPassed++
	e.dataPassed += uint32(dataLength+cacheLine-1) &^ (cacheLine - 1)
}

var ding = []byte{0}

// wake rings the other end's bell if it has asked for that.
func (e *end) wake(asleep *atomic.Uint32) {
	if asleep.Load() != 0 && asleep.Swap(0) != 0 {
		_, _ = socket.Send(e.bell.FD, nil, ding) // a full bell has rung, and a broken one shows in listen
	}
}

// listen empties the bell and arms it again. It returns an error once the other end has closed.
func (e *end) listen() error {
	if e.gone != nil || e.bell.Armed(poller.Readable) {
		return e.gone
	}
	var dings [64]byte
	if n, err := socket.Receive(e.bell.FD, dings[:]); n == 0 && !socket.WouldBlock(err) {
		e.gone = io.EOF
	} else {
		e.bell.Arm(poller.Readable)
	}
	return e.gone
}

func (e *end) Close() {
	if e.memory != nil {
		e.bell.Close()
		e.unmap()
	}
}
