package schedule

import "fmt"

type buffer uint8

const (
	scratch buffer = iota
	input
	output
	posted // the current round's part of a board
	constants
	bufferCount
)

// A Span is a range of bytes in a collective's input, output or scratch memory, or on a board. The zero Span is empty.
type Span struct {
	start, length int
	buffer        buffer
}

// Input returns the first n bytes of the input.
func Input(n int) Span { return Span{0, n, input} }

// Output returns the first n bytes of the output.
func Output(n int) Span { return Span{0, n, output} }

// Len returns the number of bytes.
func (s Span) Len() int { return s.length }

// Slice is s[lo:hi].
func (s Span) Slice(lo, hi int) Span {
	if lo < 0 || hi < lo || hi > s.length {
		panic(fmt.Sprintf("schedule: bytes %d to %d of a span of %d", lo, hi, s.length))
	}
	return Span{s.start + lo, hi - lo, s.buffer}
}

// From is s[lo:].
func (s Span) From(lo int) Span { return s.Slice(lo, s.length) }

// Same reports whether s and other start at one byte, which is how a step works in place.
func (s Span) Same(other Span) bool { return s.start == other.start && s.overlaps(other) }

func (s Span) overlaps(other Span) bool {
	return s.buffer == other.buffer && max(s.start, other.start) < min(s.start+s.length, other.start+other.length)
}
