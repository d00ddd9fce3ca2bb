package engine

import (
	"slices"

	"github.com/gompirun/gompi/internal/wire"
)

// spill queues copies of frames that the stream has not taken yet; the first may be begun.
type spill struct {
	bytes   []byte
	written int
}

func (s *spill) len() int       { return len(s.bytes) - s.written }
func (s *spill) unsent() []byte { return s.bytes[s.written:] }

// add encodes the header in place, which a bytes.Buffer cannot do.
func (s *spill) add(h *wire.Header, body []byte) {
	start := len(s.bytes)
	s.bytes = slices.Grow(s.bytes, wire.HeaderSize+len(body))[:start+wire.HeaderSize+len(body)]
	frame := s.bytes[start:]
	h.Put((*[wire.HeaderSize]byte)(frame))
	copy(frame[wire.HeaderSize:], body)
}

func (s *spill) drop(n int) {
	if s.written += n; s.written >= s.len() {
		s.bytes, s.written = s.bytes[:copy(s.bytes, s.unsent())], 0
	}
}
