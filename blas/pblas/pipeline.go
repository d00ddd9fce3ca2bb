package pblas

// The product is SUMMA with look-ahead. A window of steps is in flight: their receives
// are posted and their own pieces sent, while the rank multiplies the oldest. Whenever
// it waits, and between slabs of arithmetic, it passes on the pieces that have come.
// The oldest step of any rank is in the window of all that are not past it, so the
// pipeline cannot deadlock, whatever the transport buffers.

import (
	"slices"

	"gonum.org/v1/gonum/blas"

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
)

type pipeline[T Float] struct {
	grid     *Grid
	operands [2]*operand[T]
	steps    []layout.Run
	window   []slot[T] // step i uses window[i%len(window)]

	requests  []mpi.Request
	transfers []transfer[T] // what each request is for
}

// A slot holds a step in flight.
type slot[T Float] struct {
	room               []T
	needed             [2][]piece[T] // of each operand
	receiving, sending int
}

// A transfer is one message. When it is a receive, it is sent on to others.
type transfer[T Float] struct {
	slot    *slot[T]
	data    []T
	tag     int
	receive bool
	to      []int
}

// planProduct returns the operands of a product, and the depth of its steps.
func planProduct[T Float](tA, tB blas.Transpose, a, b, c *Matrix[T]) (opA, opB *operand[T], depth int) {
	opA, opB = newOperand(a, tA != blas.NoTrans, c.table), newOperand(b, tB == blas.NoTrans, c.table.T())

	// All ranks take the depth that the one with the least room can afford.
	depth = c.grid.depth
	for r := range c.table {
		budget := (a.table[r].Len()+b.table[r].Len()+c.table[r].Len())/2 + spareBytes/sizeOf[T]()
		for depth > 1 && (minWindow+1)*depth*(opA.Load[r]+opB.Load[r]) > budget {
			depth /= 2
		}
	}
	return opA, opB, depth
}

func newPipeline[T Float](tA, tB blas.Transpose, a, b, c *Matrix[T]) *pipeline[T] {
	g, rank := c.grid, c.grid.comm.Rank()
	opA, opB, depth := planProduct(tA, tB, a, b, c)
	_, k := a.opDims(tA)
	depth = min(depth, k)
	p := &pipeline[T]{grid: g, operands: [2]*operand[T]{opA, opB}, steps: layout.Cut(k, depth)}

	window, perSlot := minWindow, depth*(opA.Load[rank]+opB.Load[rank])
	if slices.Min(g.facets) != slices.Max(g.facets) {
		window = min(max(window, spareBytes/sizeOf[T]()/max(perSlot, 1)), maxWindow)
	}
	p.window = make([]slot[T], min(window, len(p.steps)))

	// Room that is never written costs no memory.
	room := arena[T](scratch[T](g, len(p.window)*perSlot+depth*(opA.outer.Len()+opB.outer.Len())))
	for i := range p.window {
		p.window[i].room = room.take(perSlot)
	}
	for _, o := range p.operands {
		o.room = room.take(depth * o.outer.Len())
	}
	return p
}

func (p *pipeline[T]) slot(step int) *slot[T] { return &p.window[step%len(p.window)] }

func (p *pipeline[T]) run(sum accumulator[T]) (err error) {
	var started, computed, retired int
	for retired < len(p.steps) && err == nil {
		switch {
		case retired < computed && p.slot(retired).sending == 0:
			retired++
		case started < min(retired+len(p.window), len(p.steps)):
			p.start(started)
			started++
		case computed < started && p.slot(computed).receiving == 0:
			err = p.compute(computed, sum)
			computed++
		default:
			err = p.advance(mpi.WaitSome)
		}
	}
	if err != nil {
		// No request may outlive the call, since each refers to a matrix or to the grid's buffers.
		p.grid.comm.Revoke()
		_ = mpi.WaitAll(p.requests...)
		return err
	}
	return sum.Finish()
}

// start posts the receives of a step, and sends the pieces that this rank owns.
func (p *pipeline[T]) start(step int) {
	comm, s := p.grid.comm, p.slot(step)
	room := arena[T](s.room)
	firstTag := step * (p.operands[0].Streams + p.operands[1].Streams)
	for i, o := range p.operands {
		s.needed[i] = s.needed[i][:0]
		for _, planned := range o.Next(p.steps[step]) {
			region, in := o.stored(planned.Region), o.local
			t := transfer[T]{slot: s, tag: (firstTag + planned.Stream) % mpi.MaxTag, to: planned.To}
			switch {
			case planned.From != comm.Rank():
				in = room.dense(region)
				t.data, t.receive = in.data, true
				s.receiving++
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
}

// send is synchronous inside a facet, so that a rank which only sends cannot run ahead
// and fill the memory of the others. Across a link the answer would queue behind the
// panels that go the other way, and leave the link idle; there, credits set the bound.
func (p *pipeline[T]) send(t transfer[T]) {
	comm, facets := p.grid.comm, p.grid.facets
	t.receive = false
	for _, rank := range t.to {
		send := comm.Issend
		if facets[rank] != facets[comm.Rank()] {
			send = comm.Isend
		}
		t.slot.sending++
		p.track(send(mpi.Slice(t.data), rank, t.tag), t)
	}
}

func (p *pipeline[T]) track(r mpi.Request, t transfer[T]) {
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
		if t.receive {
			t.slot.receiving--
			p.send(t)
		} else {
			t.slot.sending--
		}
	}
	return nil
}

func (p *pipeline[T]) compute(step int, sum accumulator[T]) error {
	a, b, inner, s := p.operands[0], p.operands[1], p.steps[step], p.slot(step)
	if a.outer.Len() > 0 {
		span := p.grid.comm.World().Span("multiply", "")
		err := sum.Add(a.panel(inner, s.needed[0]), b.panel(inner, s.needed[1]), inner.Len(), func() error { return p.advance(mpi.TestSome) })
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
