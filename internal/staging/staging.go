// Package staging gives a call its buffers as plain bytes in wire form. Memory that is already so is used
// where it lies; a buffer with gaps, or on a device, is copied in before the call and out after it.
package staging

import (
	"unsafe"

	"github.com/gompirun/gompi/internal/algorithm"
	"github.com/gompirun/gompi/internal/buffer"
)

// An Area holds one call's copies. It keeps the first failure, which the call checks
// once, with Err, before it uses any of them. The zero Area is ready for use.
type Area struct {
	stages  []buffer.Stage
	outputs []output
	err     error
}

type output struct {
	to   buffer.Desc
	from []byte
}

func (s *Area) keep(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *Area) space(size int, near buffer.Desc) []byte {
	stage, err := buffer.NewStage(size, near)
	s.keep(err)
	s.stages = append(s.stages, stage)
	return stage.Data
}

// Scratch returns memory that lasts until Release.
func (s *Area) Scratch(size int) []byte { return s.space(size, buffer.Desc{}) }

// Read returns b's contents.
func (s *Area) Read(b buffer.Desc) []byte {
	if data, direct := b.Direct(); direct {
		return data
	}
	data := s.space(b.Size(), b)
	s.keep(b.Load(data))
	return data
}

// Write returns memory that the call must fill, and that Store brings to b.
func (s *Area) Write(b buffer.Desc) []byte {
	if data, direct := b.Direct(); direct {
		return data
	}
	data := s.space(b.Size(), b)
	s.outputs = append(s.outputs, output{b, data})
	return data
}

// Update is Write for memory that starts with b's contents.
func (s *Area) Update(b buffer.Desc) []byte {
	data := s.Write(b)
	if _, direct := b.Direct(); !direct {
		s.keep(b.Load(data))
	}
	return data
}

// Transform returns a call's input and output, which are one if send and recv are.
func (s *Area) Transform(send, recv buffer.Desc) (in, out []byte) {
	if send.Same(recv) {
		out = s.Update(recv)
		return out, out
	}
	in, out = s.Read(send), s.Write(recv)
	return s.Apart(in, out), out
}

// Apart returns in, or a copy of it if it overlaps out.
func (s *Area) Apart(in, out []byte) []byte {
	if !Overlap(in, out) {
		return in
	}
	spare := s.Scratch(len(in))
	copy(spare, in)
	return spare
}

// Overlap reports whether x and y share memory.
func Overlap(x, y []byte) bool {
	a, b := uintptr(unsafe.Pointer(unsafe.SliceData(x))), uintptr(unsafe.Pointer(unsafe.SliceData(y)))
	return a < b+uintptr(len(y)) && b < a+uintptr(len(x))
}

// blocks lays out n checked blocks in layout, whose storage it reuses, and returns their
// memory. If that is a copy, it also returns true.
func (s *Area) blocks(b *buffer.Blocks, n int, layout *algorithm.Blocks) (data []byte, copied bool) {
	var direct bool
	if data, layout.Sizes, layout.Offsets, direct = b.AppendLayout(layout.Sizes[:0], layout.Offsets[:0]); direct {
		return data, false
	}
	total, near := 0, buffer.Desc{}
	for i := range n {
		part := b.Part(i)
		layout.Sizes, layout.Offsets = append(layout.Sizes, part.Size()), append(layout.Offsets, total)
		if total += part.Size(); part.OnDevice() {
			near = part
		}
	}
	data = s.space(total, near)
	return data, len(data) == total
}

// ReadBlocks is Read for n blocks, which it describes in layout.
func (s *Area) ReadBlocks(b *buffer.Blocks, n int, layout *algorithm.Blocks) []byte {
	data, copied := s.blocks(b, n, layout)
	for i := 0; copied && i < n; i++ {
		s.keep(b.Part(i).Load(layout.Of(data, i)))
	}
	return data
}

// WriteBlocks is Write for n blocks, which it describes in layout. Those for which
// unwritten, which may be nil, is true keep their contents.
func (s *Area) WriteBlocks(b *buffer.Blocks, n int, layout *algorithm.Blocks, unwritten func(i int) bool) []byte {
	data, copied := s.blocks(b, n, layout)
	for i := 0; copied && i < n; i++ {
		if unwritten == nil || !unwritten(i) {
			s.outputs = append(s.outputs, output{b.Part(i), layout.Of(data, i)})
		}
	}
	return data
}

// Err returns the first failure.
func (s *Area) Err() error { return s.err }

// Empty reports whether there is nothing to store or release.
func (s *Area) Empty() bool { return len(s.stages) == 0 }

// HasOutputs reports whether Store has anything to do.
func (s *Area) HasOutputs() bool { return len(s.outputs) > 0 }

// Store brings the results to their buffers.
func (s *Area) Store() error {
	for _, o := range s.outputs {
		if s.err == nil {
			s.err = o.to.Store(o.from)
		}
	}
	return s.err
}

// Release gives back the copies, and makes s ready for another call.
func (s *Area) Release() {
	for i := range s.stages {
		s.stages[i].Release()
	}
	clear(s.outputs)
	s.stages, s.outputs, s.err = s.stages[:0], s.outputs[:0], nil
}
