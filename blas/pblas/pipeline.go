package pblas

// The product is SUMMA with look-ahead. A window of steps is in flight: their receives
// are posted and their own pieces sent, while the rank multiplies the oldest. Whenever
// it waits, and between slabs of arithmetic, it passes on the pieces that have come.
// The oldest step of any rank is in the window of all that are not past it, so the
// pipeline cannot deadlock, whatever the transport buffers.

import (
	"cmp"
	"slices"

	"github.com/gompirun/gompi/blas/pblas/internal/layout"
	"github.com/gompirun/gompi/mpi"
)

const (
	// Buffers may take half as much as a rank's share of the matrices, and spareBytes more.
	spareBytes = 32 << 20
	// The window has minWindow steps. Across facets it grows, up to maxWindow, until it
	// holds spareBytes, so that small panels too keep a long link busy.
	minWindow = 4
	maxWindow = 64
	// A rank adds its own term of a sum to two from below it in the tree. Only an owner may get more.
	usualTerms = 3
)

type pipeline[T Float] struct {
	grid    *Grid
	factors []*operand[T] // those of A and B that move
	result  *operand[T]   // C, unless it stays in place
	steps   []layout.Run
	window  []slot[T] // step i uses window[i%len(window)]

	requests  []mpi.Request
	transfers []transfer[T] // what each request is for
}

// A slot holds a step in flight.
type slot[T Float] struct {
	room   []T
	needed [2][]piece[T] // of each factor
	sums   []partialSum[T]
	terms  []T // room for the sums

	// Unfinished requests: for pieces of factors, for terms of sums, and all sends.
	receiving, collecting, sending int
}

// A transfer is one message. Once it is done, it is sent on to any ranks in to.
type transfer[T Float] struct {
	slot    *slot[T]
	pending *int // the count of the slot's that includes it
	data    []T
	tag     int
	to      []int
	termOf  *partialSum[T]
}

// newPipeline cuts the indexes below length into steps.
func newPipeline[T Float](g *Grid, factors []*operand[T], result *operand[T], length, depth int) *pipeline[T] {
	depth = min(depth, length)
	p := &pipeline[T]{grid: g, factors: factors, result: result, steps: layout.Cut(length, depth)}
	var perSlot, perSum, panels int
	for _, o := range factors {
		perSlot += depth * o.Load[g.comm.Rank()]
	}
	if result != nil {
		perSum = usualTerms * depth * max(result.Load[g.comm.Rank()], result.outer.Len())
	}
	for _, o := range p.operands() {
		panels += depth * o.outer.Len()
	}

	window := minWindow
	if slices.Min(g.facets) != slices.Max(g.facets) {
		window = min(max(window, spareBytes/sizeOf[T]()/max(perSlot+perSum, 1)), maxWindow)
	}
	p.window = make([]slot[T], min(window, len(p.steps)))

	// Room that is never written costs no memory.
	room := arena[T](scratch[T](g, len(p.window)*(perSlot+perSum)+panels))
	for i := range p.window {
		p.window[i].room, p.window[i].terms = room.take(perSlot), room.take(perSum)
	}
	for _, o := range p.operands() {
		o.room = room.take(depth * o.outer.Len())
	}
	return p
}

func (p *pipeline[T]) operands() []*operand[T] {
	if p.result == nil {
		return p.factors
	}
	return append(slices.Clip(p.factors), p.result)
}

func (p *pipeline[T]) slot(step int) *slot[T] { return &p.window[step%len(p.window)] }

// run calls multiply for each step in turn, once its panels have come, if this rank has work at all.
func (p *pipeline[T]) run(multiply func(layout.Run, *slot[T]) error) (err error) {
	var started, computed, retired int
	for retired < len(p.steps) && err == nil {
		switch {
		case retired < computed && p.slot(retired).collecting+p.slot(retired).sending == 0:
			retired++
		case started < min(retired+len(p.window), len(p.steps)):
			p.start(started)
			started++
		case computed < started && p.slot(computed).receiving == 0:
			err = p.compute(computed, multiply)
			computed++
		default:
			err = p.advance(mpi.WaitSome)
		}
	}
	if err != nil {
		// No request may outlive the call, since each refers to a matrix or to the grid's buffers.
		p.grid.comm.Revoke()
		_ = mpi.WaitAll(p.requests...)
	}
	return err
}

// start posts the receives of a step, and sends the pieces that this rank owns.
func (p *pipeline[T]) start(step int) {
	comm, s := p.grid.comm, p.slot(step)
	room := arena[T](s.room)
	firstTag := step * (p.operands()[0].Streams + p.operands()[1].Streams)
	for i, o := range p.factors {
		s.needed[i] = s.needed[i][:0]
		for _, planned := range o.Next(p.steps[step]) {
			region, in := o.stored(planned.Region), o.local
			t := transfer[T]{slot: s, tag: (firstTag + planned.Stream) % mpi.MaxTag, to: planned.To}
			switch {
			case planned.From != comm.Rank():
				in = room.dense(region)
				t.data, t.pending = in.data, &s.receiving
				p.track(comm.Irecv(mpi.Slice(t.data), planned.From, t.tag), t)
			case len(planned.To) > 0:
				in = o.local.extract(region, &room)
				t.data = in.data
				p.send(t)
			}
			if planned.Needed {
				s.needed[i] = append(s.needed[i], piece[T]{region, in})
			}
		}
		firstTag += o.Streams
	}
	if p.result != nil {
		p.expectSums(s, p.result.Next(p.steps[step]), firstTag)
	}
}

// send is synchronous inside a facet, so that a rank which only sends cannot run ahead
// and fill the memory of the others. Across a link the answer would queue behind the
// panels that go the other way, and leave the link idle; there, credits set the bound.
func (p *pipeline[T]) send(t transfer[T]) {
	comm, facets := p.grid.comm, p.grid.facets
	for _, rank := range t.to {
		send := comm.Issend
		if facets[rank] != facets[comm.Rank()] {
			send = comm.Isend
		}
		p.track(send(mpi.Slice(t.data), rank, t.tag), transfer[T]{pending: &t.slot.sending})
	}
}

func (p *pipeline[T]) track(r mpi.Request, t transfer[T]) {
	*t.pending++
	p.requests, p.transfers = append(p.requests, r), append(p.transfers, t)
}

// advance collects finished transfers, with WaitSome or TestSome, and passes on what has arrived.
func (p *pipeline[T]) advance(collect func(...mpi.Request) ([]int, []mpi.Status, error)) error {
	finished, _, err := collect(p.requests...)
	if err != nil {
		return err
	}
	slices.Sort(finished)
	for _, i := range slices.Backward(finished) {
		t := p.transfers[i]
		p.requests, p.transfers = slices.Delete(p.requests, i, i+1), slices.Delete(p.transfers, i, i+1)
		*t.pending--
		if p.send(t); t.termOf != nil {
			p.countTerm(t.slot, t.termOf)
		}
	}
	return nil
}

// pause is for the breaks in a long stretch of arithmetic.
func (p *pipeline[T]) pause() error { return cmp.Or(p.grid.ctx.Err(), p.advance(mpi.TestSome)) }

func (p *pipeline[T]) compute(step int, multiply func(layout.Run, *slot[T]) error) error {
	if p.factors[0].outer.Len() > 0 {
		span := p.grid.comm.World().Span("multiply", "")
		err := multiply(p.steps[step], p.slot(step))
		span.End()
		if err != nil {
			return err
		}
	}
	if p.grid.progress != nil {
		p.grid.progress(float64(step+1) / float64(len(p.steps)))
	}
	return nil
}
