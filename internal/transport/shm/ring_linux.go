package shm

import "sync/atomic"

const (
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

// slots opens a ring's memory.
type slots struct {
	writerAsleep atomic.Uint32 // first, as in header
	_            [2*cacheLine - 4]byte

	// How far the reader has come: slots in the high half, bytes of data in the low.
	consumed atomic.Uint64
	_        [2*cacheLine - 8]byte

	slot [slotCount]slot
}

// ring is one end's view of a stream from one sender.
type ring struct {
	*slots        // nil while the stream goes through the queue
	data   []byte // its length is a power of two

	// How many slots and bytes of data this end has passed. Both wrap.
	slotsPassed, dataPassed uint32
	// What this end last stored in consumed, or loaded from it.
	slotsFreed, dataFreed uint32
}

func (r *ring) nextSlot() *slot { return &r.slot[r.slotsPassed%slotCount] }

// nextData returns the data area from this end's position to where it wraps.
func (r *ring) nextData() []byte { return r.data[int(r.dataPassed)&(len(r.data)-1):] }

func (r *ring) pass(dataLength int) {
	r.slotsPassed++
	r.dataPassed += uint32(dataLength+cacheLine-1) &^ (cacheLine - 1)
}

func (r *ring) announced() bool { return r.nextSlot().number.Load() == r.slotsPassed+1 }
