package collectives

// keptScratch is the most scratch memory that a Runner keeps between calls.
const keptScratch = 64 << 20

// A stack lends memory, last out first back. It stops allocating once it has met its greatest need.
type stack[T any] struct {
	room []T
	used int
}

func (s *stack[T]) take(n int) []T {
	start := s.used
	s.used += (n + 63) &^ 63 // whole cache lines
	if s.used > len(s.room) {
		s.room = make([]T, s.used+s.used/4) // earlier loans keep the old room alive
	}
	return s.room[start : start+n : start+n]
}

type scratch struct {
	bytes   stack[byte]
	ints    stack[int]
	handles stack[Handle]
}

type scratchMark struct{ bytes, ints, handles int }

func (s *scratch) mark() scratchMark { return scratchMark{s.bytes.used, s.ints.used, s.handles.used} }

// release takes back all that was lent since m.
func (s *scratch) release(m scratchMark) {
	s.bytes.used, s.ints.used, s.handles.used = m.bytes, m.ints, m.handles
}

func (s *scratch) clone(b []byte) []byte {
	c := s.bytes.take(len(b))
	copy(c, b)
	return c
}
