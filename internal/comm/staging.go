package comm

import (
	"unsafe"

	"github.com/gompirun/gompi/collectives"
	"github.com/gompirun/gompi/internal/buffer"
)

// staging gives one call its buffers in wire form. A failure is kept in err,
// which the call checks once, before it uses any of them.
type staging struct {
	stages  []buffer.Stage
	outputs []output
	err     error
}

type output struct {
	to   buffer.Desc
	from []byte
}

func (s *staging) keep(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *staging) space(size int, near buffer.Desc) []byte {
	stage, err := buffer.NewStage(size, near)
	s.keep(err)
	s.stages = append(s.stages, stage)
	return stage.Data
}

// scratch returns memory that lasts until release.
func (s *staging) scratch(size int) []byte { return s.space(size, buffer.Desc{}) }

// read returns b's contents.
func (s *staging) read(b buffer.Desc) []byte {
	if data, direct := b.Direct(); direct {
		return data
	}
	data := s.space(b.Size(), b)
	s.keep(b.Load(data))
	return data
}

// write returns memory that the call must fill, and that store brings to b.
func (s *staging) write(b buffer.Desc) []byte {
	if data, direct := b.Direct(); direct {
		return data
	}
	data := s.space(b.Size(), b)
	s.outputs = append(s.outputs, output{b, data})
	return data
}

// update is write for memory that starts with b's contents.
func (s *staging) update(b buffer.Desc) []byte {
	data := s.write(b)
	if _, direct := b.Direct(); !direct {
		s.keep(b.Load(data))
	}
	return data
}

// transform returns a call's input and output, which are one if send and recv are.
func (s *staging) transform(send, recv buffer.Desc) (in, out []byte) {
	if send.Same(recv) {
		out = s.update(recv)
		return out, out
	}
	in, out = s.read(send), s.write(recv)
	return s.apart(in, out), out
}

// apart returns in, or a copy of it if it overlaps out.
func (s *staging) apart(in, out []byte) []byte {
	if !overlap(in, out) {
		return in
	}
	spare := s.scratch(len(in))
	copy(spare, in)
	return spare
}

func overlap(x, y []byte) bool {
	a, b := uintptr(unsafe.Pointer(unsafe.SliceData(x))), uintptr(unsafe.Pointer(unsafe.SliceData(y)))
	return a < b+uintptr(len(y)) && b < a+uintptr(len(x))
}

// blocks lays out n checked blocks, and calls each on those that had to be staged.
func (s *staging) blocks(b *buffer.Blocks, n int, each func(part buffer.Desc, data []byte)) collectives.Blocks {
	if data, sizes, offsets, direct := b.Direct(); direct {
		return collectives.Blocks{Data: data, Counts: sizes, Offsets: offsets}
	}
	laid := collectives.Blocks{Counts: make([]int, n), Offsets: make([]int, n)}
	total, near := 0, buffer.Desc{}
	for i := range n {
		part := b.Part(i)
		laid.Counts[i], laid.Offsets[i] = part.Size(), total
		if total += part.Size(); part.OnDevice() {
			near = part
		}
	}
	if laid.Data = s.space(total, near); len(laid.Data) == total {
		for i := range n {
			each(b.Part(i), block(laid, i))
		}
	}
	return laid
}

func (s *staging) readBlocks(b *buffer.Blocks, n int) collectives.Blocks {
	return s.blocks(b, n, func(part buffer.Desc, data []byte) { s.keep(part.Load(data)) })
}

func (s *staging) writeBlocks(b *buffer.Blocks, n int) collectives.Blocks {
	return s.blocks(b, n, func(part buffer.Desc, data []byte) { s.outputs = append(s.outputs, output{part, data}) })
}

func block(b collectives.Blocks, i int) []byte { return b.Data[b.Offsets[i]:][:b.Counts[i]] }

// equalBlocks divides data among n ranks.
func equalBlocks(data []byte, n int) collectives.Blocks {
	b := collectives.Blocks{Data: data, Counts: make([]int, n), Offsets: make([]int, n)}
	for i := range n {
		b.Counts[i], b.Offsets[i] = len(data)/n, len(data)/n*i
	}
	return b
}

// store brings the results to their buffers.
func (s *staging) store() error {
	for _, o := range s.outputs {
		if s.err == nil {
			s.err = o.to.Store(o.from)
		}
	}
	return s.err
}

func (s *staging) release() {
	for i := range s.stages {
		s.stages[i].Release()
	}
	clear(s.outputs)
	s.stages, s.outputs, s.err = s.stages[:0], s.outputs[:0], nil
}
