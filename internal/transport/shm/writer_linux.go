package shm

import (
	"time"

	"github.com/gompirun/gompi/internal/wire"
)

// pieceSize is how much is announced at a time, so that the reader copies out while the writer copies in.
const pieceSize = 16 << 10

type writer struct {
	end
	helpDenied bool
	trial      cacheTrial
}

// room returns how many bytes of data fit now, or -1 if no slot is free.
func (w *writer) room() int {
	if w.slotsPassed-w.slotsFreed == slotCount {
		return -1
	}
	return len(w.data) - int(w.dataPassed-w.dataFreed)
}

func (w *writer) lookAtReader() {
	consumed := w.consumed.Load()
	w.slotsFreed, w.dataFreed = uint32(consumed>>32), uint32(consumed)
}

func (w *writer) hasRoom(n int) bool {
	if w.room() >= n {
		return true
	}
	w.lookAtReader()
	return w.room() >= n
}

// putHead moves a whole header word by word, as it was just written: wider loads would wait for those stores.
func (s *slot) putHead(head []byte) int {
	if len(head) != wire.HeaderSize {
		return copy(s.inline[:], head)
	}
	for i := 0; i < wire.HeaderSize; i += 8 {
		*(*[8]byte)(s.inline[i:]) = [8]byte(head[i:])
	}
	return wire.HeaderSize
}

func (w *writer) announce(s *slot, inlineLength, dataLength int) {
	s.inlineLength, s.dataLength = uint16(inlineLength), uint16(dataLength)
	w.pass(dataLength)
	publish(&s.number, w.slotsPassed, w.nextSlot())
	w.wake(&w.readerAsleep)
}

func (w *writer) Write(head, body []byte) (int, error) {
	if total := len(head) + len(body); total <= inlineSize {
		if !w.hasRoom(0) {
			return 0, w.listen()
		}
		s := w.nextSlot()
		copy(s.inline[s.putHead(head):], body)
		w.announce(s, total, 0)
		return total, nil
	}
	written := 0
	for len(body) > 0 {
		space := w.nextData()
		n := min(len(body), len(space), pieceSize)
		if !w.hasRoom(n) {
			return written, w.listen()
		}
		w.writePiece(head, body[:n])
		written += len(head) + n
		head, body = nil, body[n:]
	}
	return written, nil
}

func (w *writer) writePiece(head, piece []byte) {
	var bypass, timed bool
	if canBypassCache && len(piece) >= bypassFrom {
		bypass, timed = w.trial.next()
	}
	var start time.Time
	if timed {
		start = time.Now()
	}
	space, lines := w.nextData(), 0
	if bypass {
		lines = len(piece) &^ (cacheLine - 1)
		copyPastCache(space, piece[:lines])
	}
	copy(space[lines:], piece[lines:])
	s := w.nextSlot()
	w.announce(s, s.putHead(head), len(piece)) // its fence waits for the copy
	if timed {
		w.trial.record(bypass, len(piece), time.Since(start))
	}
}

func (w *writer) ArmWrite() bool {
	if w.listen() != nil {
		return false
	}
	w.writerAsleep.Store(1)
	return !w.hasRoom(pieceSize)
}
