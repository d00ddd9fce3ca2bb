package algorithm

import (
	"github.com/gompirun/gompi/internal/schedule"
)

// On a board (package board): the ranks of one host post their data in memory that all of them map,
// and each reads what it needs straight from there. Long buffers go piece by piece, a round for each.
//
// A communicator takes to its board between two calls, at a moment that depends on timing. So a reduction
// here groups its operands exactly as the algorithm that it stands in for, and gives the same bits.
//
// Cost: one round for each piece, with one copy in and one out or none; ⌈log₁₆ p⌉ rounds for a short Allreduce.

// post begins a round of posts of size bytes, of which the caller's is data.
func (b *builder) post(t *team, size int, data span) schedule.Round {
	r := b.BeginRound(size, true)
	b.Copy(r.Post(t.me), data)
	b.Publish()
	return r
}

// read waits for a member's post.
func (b *builder) read(r schedule.Round, member int) span {
	b.AwaitPost(member)
	return r.Post(member)
}

func (b *builder) bcastBoard(t *team, data span, root int) {
	s := segmentsOf(data.Len(), boardPiece(data.Len()), 1)
	for i := range s.count {
		if piece := s.piece(data, i); t.me == root {
			b.post(t, piece.Len(), piece)
		} else {
			b.Copy(piece, b.read(b.BeginRound(piece.Len(), false), root))
		}
		b.EndRound()
	}
}

// everyone is the root of a gather whose result goes to all.
const everyone = -1

func (b *builder) gatherBoard(t *team, own, data span, p partition, root int) {
	longest := p.longest(t.size)
	s := segmentsOf(longest, boardPiece(longest), 1)
	for i := range s.count {
		var r schedule.Round
		if t.me == root {
			r = b.BeginRound(s.size, false)
		} else {
			r = b.post(t, s.size, s.piece(own, i))
		}
		if t.me == root || root == everyone {
			b.Copy(s.piece(p.block(data, t.me), i), s.piece(own, i))
			for step := 1; step < t.size; step++ {
				b.Copy(s.piece(p.block(data, t.ahead(step)), i), b.read(r, t.ahead(step)))
			}
		}
		b.EndRound()
	}
}

// lanes cuts blocks into pieces so that a post holds one for each member.
type lanes struct{ segments }

func (b *builder) lanesOf(t *team, p partition) lanes {
	return lanes{segmentsOf(p.longest(t.size), maxPost/t.size, b.element)}
}

// of returns a member's lane of a post.
func (l lanes) of(post span, member int) span { return partition{each: l.size}.block(post, member) }

// postLanes begins a round, and posts piece i of each other member's block of send.
func (b *builder) postLanes(t *team, l lanes, send span, p partition, i int) schedule.Round {
	r := b.BeginRound(t.size*l.size, true)
	for step := 1; step < t.size; step++ {
		to := t.ahead(step)
		b.Copy(l.of(r.Post(t.me), to), l.piece(p.block(send, to), i))
	}
	b.Publish()
	return r
}

func (b *builder) scatterBoard(t *team, send, recv span, p partition, root int) {
	l := b.lanesOf(t, p)
	for i := range l.count {
		if t.me == root {
			b.postLanes(t, l, send, p, i)
			b.Copy(l.piece(recv, i), l.piece(p.block(send, root), i))
		} else {
			b.Copy(l.piece(recv, i), l.of(b.read(b.BeginRound(t.size*l.size, false), root), t.me))
		}
		b.EndRound()
	}
}

func (b *builder) alltoallBoard(t *team, send, recv span, p partition) {
	l := b.lanesOf(t, p)
	for i := range l.count {
		r := b.postLanes(t, l, send, p, i)
		b.Copy(l.piece(p.block(recv, t.me), i), l.piece(p.block(send, t.me), i))
		for step := 1; step < t.size; step++ {
			from := t.behind(step)
			b.Copy(l.piece(p.block(recv, from), i), l.of(b.read(r, from), t.me))
		}
		b.EndRound()
	}
}

// A grouping says where the operands from lo to hi-1 are split, for the last operation that combines them.
type grouping func(lo, hi int) (mid int)

func inHalves(lo, hi int) int   { return (lo + hi + 1) / 2 } // as in a tree
func leftToRight(_, hi int) int { return hi - 1 }            // as in a star

// inCorners groups members as recursive doubling and halving do.
func (c hypercube) inCorners(lo, hi int) int {
	if hi-lo == 2 {
		return lo + 1
	}
	return c.first((c.cornerOf(lo) + c.cornerOf(hi-1) + 1) / 2)
}

// combine reduces the operands from lo to hi-1, and returns result or the only operand.
// No operand but the first may overlap result.
func (b *builder) combine(result span, lo, hi int, group grouping, operand func(i int) span) span {
	if hi-lo == 1 {
		return operand(lo).Slice(0, result.Len())
	}
	defer b.Release(b.Mark())
	mid := group(lo, hi)
	left, spare := b.combine(result, lo, mid, group, operand), result
	if hi-mid > 1 {
		spare = b.Scratch(result.Len())
	}
	b.Reduce(result, left, b.combine(spare, mid, hi, group, operand))
	return result
}

// apart returns the caller's operand where combine will not overwrite it too soon.
func (b *builder) apart(t *team, mine, result span) span {
	if t.me < 2 && t.size == 2 || t.me == 0 || !mine.Same(result) {
		return mine
	}
	spare := b.Scratch(mine.Len())
	b.Copy(spare, mine)
	return spare
}

// operands returns mine for the caller, and what theirs picks from the post of any other member.
func (b *builder) operands(t *team, r schedule.Round, mine span, offset int) func(member int) span {
	return func(member int) span {
		if member == t.me {
			return mine
		}
		return b.read(r, member).From(offset)
	}
}

// reduceBoard stands in for reduceTree.
func (b *builder) reduceBoard(t *team, send, recv span, root int) {
	s := segmentsOf(send.Len(), boardPiece(send.Len()), b.element)
	for i := range s.count {
		mark, mine, result := b.Mark(), s.piece(send, i), s.piece(recv, i)
		if t.me == root {
			b.combine(result, 0, t.size, inHalves, b.operands(t, b.BeginRound(mine.Len(), false), b.apart(t, mine, result), 0))
		} else {
			b.post(t, mine.Len(), mine)
		}
		b.EndRound()
		b.Release(mark)
	}
}

// allreduceBoardStar stands in for allreduceStar. Every rank reduces all operands, and so needs one turn on a core.
func (b *builder) allreduceBoardStar(t *team, send, recv span) {
	b.combine(recv, 0, t.size, leftToRight, b.operands(t, b.post(t, send.Len(), send), b.apart(t, send, recv), 0))
	b.EndRound()
}

// allreduceBoardDoubling is recursive doubling that takes several of its rounds at once: each
// rank reduces the operands of a group of corners, then one total from each of a group of groups, and so on.
func (b *builder) allreduceBoardDoubling(t *team, send, recv span) {
	c, s := t.hypercube(), segmentsOf(send.Len(), boardPiece(send.Len()), b.element)
	for i := range s.count {
		mark, mine, result := b.Mark(), s.piece(send, i), s.piece(recv, i)
		width := min(boardRadix, c.size)
		lo := c.corner / width * width
		b.combine(result, c.first(lo), c.first(lo+width), c.inCorners, b.operands(t, b.post(t, mine.Len(), mine), b.apart(t, mine, result), 0))
		b.EndRound()
		for ; width < c.size; width *= boardRadix {
			groups := min(boardRadix, c.size/width)
			lo := c.corner/(width*groups)*(width*groups) + c.corner%width
			r := b.post(t, result.Len(), result)
			b.combine(result, 0, groups, inHalves, func(group int) span { return b.read(r, c.first(lo+group*width)) })
			b.EndRound()
		}
		b.Release(mark)
	}
}

// allreduceBoardSlices stands in for allreduceHalving: each rank reduces one slice of all operands, and then reads the others' results.
func (b *builder) allreduceBoardSlices(t *team, send, recv span) {
	c, s := t.hypercube(), segmentsOf(send.Len(), maxPost, b.element)
	for i := range s.count {
		mark, mine, result := b.Mark(), s.piece(send, i), s.piece(recv, i)
		elements := mine.Len() / b.element
		p := b.partition(t.size, func(member int) int { return (elements*(member+1)/t.size - elements*member/t.size) * b.element })
		r := b.BeginRound(mine.Len(), true)
		b.Copy(r.Post(t.me), p.blocks(mine, 0, t.me))
		b.Copy(r.Post(t.me).From(p.at(t.me+1)), mine.From(p.at(t.me+1)))
		b.Publish()
		slice := p.block(result, t.me)
		b.combine(slice, 0, t.size, c.inCorners, b.operands(t, r, b.apart(t, p.block(mine, t.me), slice), p.at(t.me)))
		b.EndRound()
		b.gatherBoard(t, slice, result, p, everyone)
		b.Release(mark)
	}
}

// reduceScatterBoard stands in for reduceScatterPairwise with a commutative operation.
func (b *builder) reduceScatterBoard(t *team, send, recv span, p partition) {
	l, results := b.lanesOf(t, p), recv
	if send.Same(recv) {
		results = b.Scratch(recv.Len())
	}
	for i := range l.count {
		r, total, result := b.postLanes(t, l, send, p, i), l.piece(p.block(send, t.me), i), l.piece(results, i)
		for step := 1; step < t.size; step++ {
			from := t.behind(step)
			if theirs := l.of(b.read(r, from), t.me).Slice(0, result.Len()); from < t.me {
				b.Reduce(result, theirs, total)
			} else {
				b.Reduce(result, total, theirs)
			}
			total = result
		}
		b.EndRound()
	}
	b.Copy(recv, results)
}

// alltoallvBoard posts the short blocks, and sends the long ones.
func (b *builder) alltoallvBoard(t *team, out, in func(member int) span) {
	limit, handles := min(schedule.BlockRoom(maxPost, t.size), longestToPost(t.size)), b.handles.take(2*t.size)
	b.PostBlocks(t.me, t.size, limit, out)
	for step := 1; step < t.size; step++ {
		if to := t.ahead(step); out(to).Len() > limit {
			handles[2*step] = b.isend(t, to, out(to))
		}
	}
	b.Copy(in(t.me), out(t.me))
	for step := 1; step < t.size; step++ {
		handles[2*step+1] = b.TakeBlock(t.me, t.behind(step), limit, in(t.behind(step)))
	}
	b.EndRound()
	b.Wait(handles...)
}
