package algorithm

import "github.com/gompirun/gompi/internal/schedule"

type (
	span   = schedule.Span
	handle = schedule.Handle
)

// none is the buffer of a rank that has no part in it, such as the result of a Reduce away from the root.
var none span

// builder is what algorithms write their steps with. Its transfers address the members of a team.
type builder struct {
	schedule.Builder
	choices  Choices
	base     int  // what the transport calls rank 0
	element  int  // bytes of the elements that are reduced
	commutes bool // the reduction does
	hasBoard bool // the caller's host has
	handles  arena[handle]
	offsets  arena[int]
}

// An arena lends slices until it is reset, and stops allocating once it has met its greatest need.
type arena[T any] struct{ room []T }

func (a *arena[T]) take(n int) []T {
	if cap(a.room)-len(a.room) < n {
		a.room = make([]T, 0, 2*(cap(a.room)+n))
	}
	a.room = a.room[:len(a.room)+n]
	taken := a.room[len(a.room)-n:]
	clear(taken)
	return taken
}

func (a *arena[T]) reset() { a.room = a.room[:0] }

func (b *builder) rank(t *team, member int) int { return b.base + t.rank(member) }

func (b *builder) send(t *team, to int, data span)   { b.Send(b.rank(t, to), data) }
func (b *builder) recv(t *team, from int, data span) { b.Recv(b.rank(t, from), data) }

func (b *builder) isend(t *team, to int, data span) handle   { return b.Isend(b.rank(t, to), data) }
func (b *builder) irecv(t *team, from int, data span) handle { return b.Irecv(b.rank(t, from), data) }

func (b *builder) sendRecv(t *team, to int, out span, from int, in span) {
	b.SendRecv(b.rank(t, to), out, b.rank(t, from), in)
}

// recvReduce receives an operand and combines it with mine into result. The lower rank's goes on the left.
func (b *builder) recvReduce(t *team, from int, result, mine span) {
	b.SendRecvReduce(schedule.Nobody, none, b.rank(t, from), result, mine, t.me < from)
}

// sendRecvReduce is recvReduce that also sends out.
func (b *builder) sendRecvReduce(t *team, to int, out span, from int, result, mine span) {
	b.SendRecvReduce(b.rank(t, to), out, b.rank(t, from), result, mine, t.me < from)
}

// reduceAll reduces count operands, at least one, from left to right.
func (b *builder) reduceAll(result span, count int, operand func(i int) span) {
	total := operand(0)
	for i := 1; i < count; i++ {
		b.Reduce(result, total, operand(i))
		total = result
	}
	b.Copy(result, total)
}

// pipeline runs count stages with at most depth of them unfinished. begin(i) starts up to
// width transfers and stores their handles; end(i), unless nil, runs once they are complete.
func (b *builder) pipeline(count, depth, width int, begin func(i int, handles []handle), end func(i int)) {
	depth = min(depth, count)
	handles := b.handles.take(depth * width)
	for i := range count + depth {
		if i == count && end == nil {
			b.Wait(handles...)
			return
		}
		stage := handles[i%depth*width:][:width]
		if i >= depth {
			b.Wait(stage...)
			if end != nil {
				end(i - depth)
			}
		}
		if i < count {
			begin(i, stage)
		}
	}
}

// window is a pipeline of transfers that have nothing to do with each other.
func (b *builder) window(count, depth int, start func(i int) handle) {
	b.pipeline(count, depth, 1, func(i int, h []handle) { h[0] = start(i) }, nil)
}
