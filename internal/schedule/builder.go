package schedule

import (
	"slices"

	"github.com/gompirun/gompi/internal/board"
)

// A Builder writes a Schedule. Its methods read as the calls that will be made when the schedule runs.
// Messages of a pair match in the order of those calls, and empty ones count.
type Builder struct {
	schedule    *Schedule
	scratchUsed int
	spare       []Handle
}

// Reset empties s, keeping its storage, and starts to write it.
func (b *Builder) Reset(s *Schedule) {
	*s = Schedule{steps: s.steps[:0], constants: s.constants[:0], slots: firstHandle}
	b.schedule, b.scratchUsed, b.spare = s, 0, b.spare[:0]
}

// add lets a copy or reduction share a step with the wait on a board that comes before it.
func (b *Builder) add(s step) {
	if last := b.last(); last != nil && last.action == nothing && last.board < publishes && s.action.isLocal() && s.action != nothing {
		s.board, s.from = last.board, last.from
		*last = s
		return
	}
	b.schedule.steps = append(b.schedule.steps, s)
}

func (b *Builder) last() *step {
	if n := len(b.schedule.steps); n > 0 {
		return &b.schedule.steps[n-1]
	}
	return nil
}

// Scratch returns n bytes with any contents, which last until Release.
func (b *Builder) Scratch(n int) Span {
	const cacheLine = 64
	s := Span{b.scratchUsed, n, scratch}
	b.scratchUsed += (n + cacheLine - 1) &^ (cacheLine - 1)
	b.schedule.scratch = max(b.schedule.scratch, b.scratchUsed)
	return s
}

// Mark returns a mark for Release.
func (b *Builder) Mark() int { return b.scratchUsed }

// Release lets later steps reuse the scratch memory taken since mark.
func (b *Builder) Release(mark int) { b.scratchUsed = mark }

// Send sends data and waits until it may be changed.
func (b *Builder) Send(to int, data Span) { b.SendRecv(to, data, Nobody, Span{}) }

// Recv waits for a message that fills data.
func (b *Builder) Recv(from int, data Span) { b.SendRecv(Nobody, Span{}, from, data) }

// SendRecv does both at once.
func (b *Builder) SendRecv(to int, out Span, from int, in Span) {
	b.add(step{action: exchange, to: int32(to), out: out, from: int32(from), in: in})
}

// SendRecvReduce sends out, unless to is Nobody, receives an operand, and combines that with mine
// into result, which may be mine. Through shared memory the operand is reduced where it lies, with no copy.
func (b *Builder) SendRecvReduce(to int, out Span, from int, result, mine Span, mineFirst bool) {
	defer b.Release(b.Mark())
	in := result // where that is free, it keeps a third buffer out of the cache
	if result.overlaps(mine) || result.overlaps(out) {
		in = b.Scratch(result.length)
	}
	b.add(step{
		action: exchangeReduce, to: int32(to), out: out, from: int32(from), in: in,
		mine: mine, result: result, mineFirst: mineFirst, streams: result.length > 0 && !result.overlaps(out),
	})
}

// Isend starts a send that Wait must finish.
func (b *Builder) Isend(to int, data Span) Handle {
	return b.start(step{action: startSend, to: int32(to), out: data})
}

// Irecv starts a receive that Wait must finish.
func (b *Builder) Irecv(from int, data Span) Handle {
	return b.start(step{action: startRecv, from: int32(from), in: data})
}

func (b *Builder) start(s step) Handle {
	if last := len(b.spare) - 1; last >= 0 {
		s.slot, b.spare = int32(b.spare[last]), b.spare[:last]
	} else {
		s.slot = int32(b.schedule.slots)
		b.schedule.slots++
	}
	b.add(s)
	return Handle(s.slot)
}

// Wait waits for transfers, and zeroes their handles.
func (b *Builder) Wait(handles ...Handle) {
	b.mergeIntoExchange(handles)
	for i, h := range handles {
		if h != 0 {
			b.add(step{action: wait, slot: int32(h)})
			b.spare, handles[i] = append(b.spare, h), 0
		}
	}
}

// mergeIntoExchange turns a send and a receive that are waited for as soon as they have been started
// into one exchange, which costs a transport less.
func (b *Builder) mergeIntoExchange(handles []Handle) {
	merged := step{action: exchange, to: Nobody, from: Nobody}
	steps := b.schedule.steps
	for ; len(steps) > 0; steps = steps[:len(steps)-1] {
		last := &steps[len(steps)-1]
		i := slices.Index(handles, Handle(last.slot))
		if i >= 0 && last.action == startSend && merged.to == Nobody {
			merged.to, merged.out = last.to, last.out
		} else if i >= 0 && last.action == startRecv && merged.from == Nobody {
			merged.from, merged.in = last.from, last.in
		} else {
			break
		}
		b.spare, handles[i] = append(b.spare, handles[i]), 0
	}
	if len(steps) < len(b.schedule.steps) {
		b.schedule.steps = append(steps, merged)
	}
}

// Copy copies as much as both spans hold, and returns how much that is.
func (b *Builder) Copy(dst, src Span) int {
	n := min(dst.length, src.length)
	if n > 0 && !dst.Same(src) {
		s := step{action: copyBytes, result: dst.Slice(0, n), mine: src.Slice(0, n)}
		if dst.buffer == posted && board.IsLong(n) {
			s.action = fillPost
		}
		b.add(s)
	}
	return n
}

// CopyStrided copies count blocks of size bytes, which start srcStride apart in src and dstStride apart in dst.
func (b *Builder) CopyStrided(dst Span, dstStride int, src Span, srcStride, count, size int) {
	b.add(step{
		action: copyStrided, result: dst, mine: src,
		strides: &strides{dst: dstStride, src: srcStride, count: count, size: size},
	})
}

// Reduce sets result to left op right. It may be either of them.
func (b *Builder) Reduce(result, left, right Span) {
	if result.length > 0 {
		b.add(step{action: reduceLocal, result: result, mine: left, in: right})
	}
}
