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

// extend makes room for a frame, so that its header is encoded in place, which a bytes.Buffer cannot do.
func (s *spill) extend(bodyLength int) (head *[wire.HeaderSize]byte, body []byte) {
	start, n := len(s.bytes), wire.HeaderSize+bodyLength
	s.bytes = slices.Grow(s.bytes, n)[:start+n]
	return (*[wire.HeaderSize]byte)(s.bytes[start:]), s.bytes[start+wire.HeaderSize:]
}

func (s *spill) add(head *[wire.HeaderSize]byte, body []byte) {
	s.bytes = append(append(s.bytes, head[:]...), body...)
}

func (s *spill) drop(n int) {
	if s.written += n; s.written >= s.len() {
		s.bytes, s.written = s.bytes[:copy(s.bytes, s.unsent())], 0
	}
}
