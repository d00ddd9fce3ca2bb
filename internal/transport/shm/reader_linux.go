package shm

import (
	"errors"
	"slices"

	"github.com/gompirun/gompi/internal/hostmem"
	"github.com/gompirun/gompi/internal/wire"
)

// freeingSteps is how often in a lap the reader tells the writer how far it has come.
// Each time costs a fence, and the writer of an empty ring still sees room for any piece.
const freeingSteps = 8

// reader is the stream from one sender: first its cells of the queue, and then perhaps a ring.
type reader struct {
	ring
	dataNext []byte // of the slot whose inline bytes Read last returned
	holding  bool   // the caller has been shown bytes of the ring that the writer may not reuse yet
	armed    bool
	closed   bool

	transport *Transport
	sender    wire.Addr
	pid       hostmem.PID // 0 if it is in another PID namespace

	cells     []int // that have come and not been read, in the sender's order
	cellsRead uint32
	shownCell int // which the caller has been shown, or -1

	fetch pendingFetch
}

func (r *reader) Read([]byte) ([]byte, error) {
	if r.slots == nil {
		return r.readQueue()
	}
	if !r.holding && !r.announced() {
		return nil, nil
	}
	first, second := r.ReadWithin(0)
	r.dataNext = second
	return first, nil
}

func (r *reader) ReadWithin(polls int) (first, second []byte) {
	if r.holding {
		if data := r.dataNext; len(data) > 0 {
			r.dataNext = nil
			return data, nil
		}
		r.holding = false
		if r.slotsPassed-r.slotsFreed >= slotCount/freeingSteps || int(r.dataPassed-r.dataFreed) >= len(r.data)/freeingSteps {
			r.free()
		}
	} else if r.slots == nil {
		return nil, nil
	}
	s := r.nextSlot()
	for number := r.slotsPassed + 1; s.number.Load() != number; polls-- {
		if polls == 0 {
			return nil, nil
		}
	}
	r.holding = true
	if s.dataLength == 0 {
		r.slotsPassed++
		return s.inline[:s.inlineLength], nil
	}
	data := r.nextData()[:s.dataLength]
	if r.pass(len(data)); s.inlineLength == 0 {
		return data, nil
	}
	prefetch(&data[0])
	return s.inline[:s.inlineLength], data
}

func (r *reader) free() {
	r.slotsFreed, r.dataFreed = r.slotsPassed, r.dataPassed
	r.consumed.Store(uint64(r.slotsFreed)<<32 | uint64(r.dataFreed))
	if r.writerAsleep.Load() != 0 && r.writerAsleep.Swap(0) != 0 {
		r.transport.ringBell(r.sender)
	}
}

// addCell keeps the sender's order, which collecting can upset.
func (r *reader) addCell(index int) {
	cells := &r.transport.own.queue.cells
	at := len(r.cells)
	for at > 0 && int32(cells[r.cells[at-1]].number-cells[index].number) > 0 {
		at--
	}
	r.cells = slices.Insert(r.cells, at, index)
}

func (r *reader) hasCell() bool {
	return len(r.cells) > 0 && r.transport.own.queue.cells[r.cells[0]].number == r.cellsRead
}

func (r *reader) freeShownCell() {
	if r.shownCell >= 0 {
		r.transport.own.queue.free(r.shownCell)
		r.shownCell = -1
	}
}

func (r *reader) readQueue() ([]byte, error) {
	if r.freeShownCell(); !r.hasCell() {
		return nil, nil
	}
	own := &r.transport.own
	r.shownCell = r.cells[0]
	r.cells = slices.Delete(r.cells, 0, 1)
	r.cellsRead++
	c := &own.queue.cells[r.shownCell]
	if int(c.ring) > own.layout.rings || c.length > cellData {
		return nil, errors.New("its part of this rank's shared memory has been overwritten")
	}
	if c.ring == 0 {
		return c.data[:c.length], nil
	}
	r.ring, r.armed = own.ring(int(c.ring)-1), false
	r.freeShownCell()
	return r.Read(nil)
}

func (r *reader) ArmRead() bool {
	if r.slots == nil {
		r.armed = r.shownCell < 0 && !r.hasCell()
		return r.armed
	}
	if r.holding || r.announced() {
		return false
	}
	if !r.armed {
		r.armed = true
		r.transport.armedRings = append(r.transport.armedRings, r)
	}
	return true
}

func (r *reader) Close() {
	t := r.transport
	r.closed = true
	r.freeShownCell()
	for _, index := range r.cells {
		t.own.queue.free(index)
	}
	r.cells = nil
	t.armedRings = slices.DeleteFunc(t.armedRings, func(other *reader) bool { return other == r })
	if r.fetch.pending {
		t.own.share.state.Store(shareNone)
	}
}
