package algorithm

import (
	"slices"

	"github.com/gompirun/gompi/internal/reduce"
	"github.com/gompirun/gompi/internal/schedule"
)

// A Call is all that one rank's schedule for a collective depends on.
type Call struct {
	Shape
	// Blocks are left empty where they are equal and adjacent. ReduceScatter needs only the sizes.
	SendBlocks, RecvBlocks Blocks
}

// A Shape is the part of a Call that is the same size for any number of ranks.
type Shape struct {
	Op Op
	// InPlace says that the output is the start of the input. A gather or scatter needs
	// no word of it: the caller's share may be its own block of the whole.
	InPlace     bool
	Commutative bool
	// Board says that the ranks that Planner.Neighbours lists have a board, on which they are numbered in that order.
	Board bool
	Root  int
	// Send and Recv are the bytes of the input and output. Bcast has only an output.
	Send, Recv int
	Element    int // bytes of the elements that are reduced
	Neighbors  *Neighborhood
}

// Describe fills in s from the buffers of a call. kernel is nil unless it reduces.
func (s *Shape) Describe(op Op, root int, in, out []byte, kernel *reduce.Kernel) {
	s.Op, s.Root, s.Send, s.Recv, s.Element, s.Commutative = op, root, len(in), len(out), 0, false
	s.InPlace = len(out) > 0 && len(in) >= len(out) && &in[0] == &out[0]
	if kernel != nil {
		s.Element, s.Commutative = kernel.Size, kernel.Commutative
	}
}

// A Planner turns one rank's calls into schedules, and remembers the latest few,
// since programs repeat their calls. It trusts its arguments.
type Planner struct {
	all     *team
	remote  Remote
	builder builder
	plans   []*plan // the most recently used first
}

type plan struct {
	call     Call
	schedule schedule.Schedule
}

const (
	keptPlans = 16
	keptSteps = 1 << 12 // a longer schedule is kept only until the next, since it takes little time to write beside its run
)

// NewPlanner returns the planner of one rank of a layout. All ranks must pass the same
// choices. remote is the zero Remote unless the collectives are between two groups.
func NewPlanner(l *Layout, rank int, remote Remote, choices Choices) *Planner {
	return &Planner{all: l.team(rank), remote: remote, builder: builder{choices: choices, base: remote.LocalBase}}
}

// Neighbours returns the ranks that may share a board with the caller: those of its host. There are none if the
// ranks span facets. A board takes calls one by one, and several should be able to cross a slow link at once.
func (p *Planner) Neighbours() (ranks []int) {
	t := p.all
	if t.split != nil && !t.split.facets {
		t = t.split.local
	}
	for member := 0; !t.spread && member < t.size; member++ {
		ranks = append(ranks, t.rank(member))
	}
	return ranks
}

// Plan returns the schedule for c. It is valid until the next call.
func (p *Planner) Plan(c *Call) *schedule.Schedule {
	for i, known := range p.plans {
		if known.call.Shape == c.Shape && known.call.SendBlocks.equal(&c.SendBlocks) && known.call.RecvBlocks.equal(&c.RecvBlocks) {
			if i > 0 {
				p.plans[i-1], p.plans[i] = known, p.plans[i-1]
			}
			return &known.schedule
		}
	}
	fresh := p.vacate()
	fresh.call.Shape = c.Shape
	fresh.call.SendBlocks.set(c.SendBlocks)
	fresh.call.RecvBlocks.set(c.RecvBlocks)
	p.builder.Reset(&fresh.schedule)
	p.builder.plan(p.all, p.remote, c)
	return &fresh.schedule
}

// vacate returns a plan to overwrite, at the front of the list.
func (p *Planner) vacate() *plan {
	i := slices.IndexFunc(p.plans, func(old *plan) bool { return old.schedule.Len() > keptSteps })
	if i < 0 {
		if len(p.plans) < keptPlans {
			p.plans = append(p.plans, new(plan))
		}
		i = len(p.plans) - 1
	}
	vacant := p.plans[i]
	copy(p.plans[1:], p.plans[:i])
	p.plans[0] = vacant
	return vacant
}

func (b *Blocks) equal(other *Blocks) bool {
	return slices.Equal(b.Sizes, other.Sizes) && slices.Equal(b.Offsets, other.Offsets)
}

func (b *Blocks) set(other Blocks) {
	b.Sizes, b.Offsets = append(b.Sizes[:0], other.Sizes...), append(b.Offsets[:0], other.Offsets...)
}

// blocksOf returns the n blocks of whole, which are equal unless blocks says otherwise.
func blocksOf(whole span, blocks Blocks, n int) func(i int) span {
	return func(i int) span {
		if len(blocks.Sizes) > 0 {
			return blocks.block(whole, i)
		}
		return partition{each: whole.Len() / n}.block(whole, i)
	}
}

// shares returns how a ReduceScatter deals out its result.
func (b *builder) shares(t *team, c *Call, own span) partition {
	if sizes := c.RecvBlocks.Sizes; len(sizes) > 0 {
		return b.partition(t.size, func(i int) int { return sizes[i] })
	}
	return partition{each: own.Len()}
}

func (b *builder) plan(t *team, remote Remote, c *Call) {
	b.handles.reset()
	b.offsets.reset()
	b.hasBoard = c.Board
	b.element, b.commutes = max(c.Element, 1), c.Commutative || c.Element == 0
	send, recv := schedule.Input(c.Send), schedule.Output(c.Recv)
	if c.InPlace {
		recv = schedule.Input(c.Recv)
	}
	if c.InPlace && (c.Op == Alltoall || c.Op == Alltoallv) {
		send = b.Scratch(c.Send)
		b.Copy(send, recv)
	}
	if remote.Size > 0 {
		b.planInter(t, remote, c, send, recv)
	} else {
		b.planIntra(t, c, send, recv)
	}
}

func (b *builder) planIntra(t *team, c *Call, send, recv span) {
	switch c.Op {
	case Barrier:
		b.barrier(t)
	case Bcast:
		b.bcast(t, recv, c.Root)
	case Reduce:
		b.reduce(t, send, recv, c.Root)
	case Allreduce:
		b.allreduce(t, send, recv)
	case Scan:
		b.scan(t, send, recv, inclusive)
	case Exscan:
		b.scan(t, send, recv, exclusive)
	case Gather:
		b.gather(t, send, recv, partition{each: send.Len()}, c.Root)
	case Gatherv:
		b.gatherLinear(t, send, blocksOf(recv, c.RecvBlocks, t.size), c.Root)
	case Scatter:
		b.scatter(t, send, recv, partition{each: recv.Len()}, c.Root)
	case Scatterv:
		b.scatterLinear(t, blocksOf(send, c.SendBlocks, t.size), recv, c.Root)
	case Allgather:
		b.allgather(t, send, recv, partition{each: send.Len()})
	case Allgatherv:
		b.allgatherv(t, send, recv, c.RecvBlocks)
	case Alltoall:
		b.alltoall(t, send, recv, partition{each: send.Len() / t.size})
	case Alltoallv:
		b.alltoallv(t, blocksOf(send, c.SendBlocks, t.size), blocksOf(recv, c.RecvBlocks, t.size))
	case ReduceScatter:
		b.reduceScatter(t, send, recv, b.shares(t, c, recv))
	case NeighborAllgather:
		b.exchangeWithNeighbors(c.Neighbors, func(int) span { return send }, blocksOf(recv, c.RecvBlocks, len(c.Neighbors.Sources)))
	case NeighborAlltoall:
		b.exchangeWithNeighbors(c.Neighbors, blocksOf(send, c.SendBlocks, len(c.Neighbors.Dests)), blocksOf(recv, c.RecvBlocks, len(c.Neighbors.Sources)))
	}
}

// Forget empties c's blocks and neighbours, and keeps their storage for the next call.
func (c *Call) Forget() {
	if len(c.SendBlocks.Sizes)+len(c.RecvBlocks.Sizes) > 0 {
		c.SendBlocks.set(Blocks{})
		c.RecvBlocks.set(Blocks{})
	}
	c.Neighbors = nil
}
