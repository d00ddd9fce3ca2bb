package algorithm

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/gompirun/gompi/internal/reduce"
	"github.com/gompirun/gompi/internal/schedule"
)

// A layout places ranks on facets and hosts.
type layout struct {
	name  string
	place func(rank, size int) (facet, host int)
}

var (
	oneHost     = layout{"one host", func(int, int) (int, int) { return 0, 0 }}
	twoFacets   = layout{"two facets", func(r, n int) (int, int) { return 2 * r / n, r / 2 }}
	threeFacets = layout{"three facets", func(r, n int) (int, int) { return 9 - 3*r/n, 0 }}
	interleaved = layout{"interleaved facets", func(r, _ int) (int, int) { return r % 3, r % 2 }}
	layouts     = []layout{
		oneHost, twoFacets, threeFacets, interleaved,
		{"hosts", func(r, _ int) (int, int) { return 0, (r + 1) / 3 }},
		{"interleaved hosts", func(r, _ int) (int, int) { return 0, r % 3 }},
	}
)

// A network is the strictest that MPI allows: a send completes only when it is matched.
type network struct {
	size   int
	layout layout

	mu        sync.Mutex
	unmatched map[[2]int][]*transfer // by (from, to): only sends, or only receives
	linkBytes map[[2]int]int         // by (from, to) facet
	messages  int
	peers     []*fakePeer
	boards    map[int]*fakeBoard // by first member
}

type transfer struct {
	data      []byte
	sending   bool
	far       bool
	asked     bool
	fold      *reduce.Fold
	crossings int // in the longest chain of messages that ends with this one
	err       error
	done      chan struct{}
}

type fakePeer struct {
	*network
	rank                   int
	slots                  map[int]*transfer
	crossings              int
	pending, mostPending   int
	farBytes, mostFarBytes int // sent to other facets and not yet waited for
}

func (n *network) facet(rank int) int {
	facet, _ := n.layout.place(rank, n.size)
	return facet
}

func (p *fakePeer) post(from, to int, data []byte) *transfer {
	if from == to || min(from, to) < 0 || max(from, to) >= p.size {
		panic(fmt.Sprintf("a message from %d to %d of %d ranks", from, to, p.size))
	}
	link := [2]int{p.facet(from), p.facet(to)}
	t := &transfer{data: data, sending: from == p.rank, far: link[0] != link[1], crossings: p.crossings, done: make(chan struct{})}
	p.pending++
	p.mostPending = max(p.mostPending, p.pending)
	if t.sending && t.far {
		p.farBytes += len(data)
		p.mostFarBytes = max(p.mostFarBytes, p.farBytes)
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	pair := [2]int{from, to}
	queue := p.unmatched[pair]
	if len(queue) == 0 || queue[0].sending == t.sending {
		p.unmatched[pair] = append(queue, t)
		return t
	}
	if p.unmatched[pair] = queue[1:]; len(queue) == 1 {
		delete(p.unmatched, pair)
	}
	send, recv := queue[0], t
	if t.sending {
		send, recv = recv, send
	}
	if len(send.data) != len(recv.data) {
		recv.err = fmt.Errorf("%d bytes from %d, but %d expected %d", len(send.data), from, to, len(recv.data))
	}
	copy(recv.data, send.data)
	p.messages++
	if recv.crossings = send.crossings; t.far {
		recv.crossings++
		p.linkBytes[link] += len(data)
	}
	close(send.done)
	close(recv.done)
	return t
}

func (p *fakePeer) StartSend(slot, to int, data []byte) { p.slots[slot] = p.post(p.rank, to, data) }

func (p *fakePeer) StartRecv(slot, from int, data []byte, fold *reduce.Fold) {
	p.slots[slot] = p.post(from, p.rank, data)
	p.slots[slot].fold = fold
}

// offer gives fold none, half or all of what came, by rank, as if that part had never been stored.
func (p *fakePeer) offer(data []byte, fold *reduce.Fold) {
	if n := len(data) * (p.rank % 3) / 2; fold != nil && n > 0 {
		piece := slices.Clone(data[:n])
		if clear(data[:n]); !fold.Offer(0, piece) {
			copy(data, piece)
		}
	}
}

// Finish first says that each transfer is not over, so that every schedule stops and goes on at every step.
func (p *fakePeer) Finish(slot int) (bool, error) {
	t := p.slots[slot]
	if t == nil {
		return true, nil
	}
	if !t.asked {
		t.asked = true
		return false, nil
	}
	<-t.done
	p.offer(t.data, t.fold)
	delete(p.slots, slot)
	p.pending--
	p.crossings = max(p.crossings, t.crossings)
	if t.sending && t.far {
		p.farBytes -= len(t.data)
	}
	return true, t.err
}

// runRanks runs body on every rank. spec holds settings, and may go on with a space and modes. A deadlock fails the test at once.
func runRanks(t *testing.T, size int, l layout, spec string, body func(r *runner, rank int) error) *network {
	t.Helper()
	mode := spec
	spec, _, _ = strings.Cut(spec, " ")
	choices, err := Choices{}.With(spec)
	choices.Crowded = strings.Contains(mode, crowded)
	if err != nil {
		t.Fatal(err)
	}
	n := &network{size: size, layout: l, unmatched: map[[2]int][]*transfer{}, linkBytes: map[[2]int]int{}}
	places := l.of(size)
	synctest.Test(t, func(t *testing.T) {
		var ranks sync.WaitGroup
		for rank := range size {
			p := &fakePeer{network: n, rank: rank, slots: map[int]*transfer{}}
			n.peers = append(n.peers, p)
			r := newRunner(p, places, rank, choices)
			if strings.Contains(mode, withBoards) {
				r.member = n.joinBoard(r.planner.Neighbours(), rank)
			}
			ranks.Go(func() {
				if err := body(r, rank); err != nil || p.pending != 0 {
					t.Errorf("%q, rank %d of %d on %s: error %v, %d transfers pending", spec, rank, size, l.name, err, p.pending)
				}
			})
		}
		ranks.Wait()
	})
	return n
}

// shrinkPieces makes pipelines and windows wrap round on a few hundred bytes.
func shrinkPieces(t *testing.T) {
	for variable, value := range map[*int]int{&cacheSegment: 40, &memorySwap: 16, &networkSwap: 40, &linkSegment: 64, &linkDepth: 3, &fanWindow: 4, &maxPost: 132, &boardRadix: 2} {
		old := *variable
		*variable = value
		t.Cleanup(func() { *variable = old })
	}
}

// A lonelyPeer completes every transfer at once, until it has none left.
type lonelyPeer struct{ left int }

var errBroken = errors.New("broken")

func (p *lonelyPeer) StartSend(int, int, []byte)               {}
func (p *lonelyPeer) StartRecv(int, int, []byte, *reduce.Fold) {}

func (p *lonelyPeer) Finish(int) (bool, error) {
	if p.left--; p.left < 0 {
		return true, errBroken
	}
	return true, nil
}

func (l layout) of(size int) *Layout {
	return NewLayout(size, func(rank int) (int, int) { return l.place(rank, size) })
}

// A runner plans and runs one rank's calls.
type runner struct {
	transport schedule.Transport
	planner   *Planner
	call      Call
	steps     schedule.Runner
	member    *fakeMember // nil without a board
}

func newRunner(t schedule.Transport, l *Layout, rank int, choices Choices) *runner {
	return &runner{transport: t, planner: NewPlanner(l, rank, Remote{}, choices)}
}

func (r *runner) run(op Op, root int, in, out []byte, k *reduce.Kernel) (err error) {
	r.call.Describe(op, root, in, out, k)
	r.call.Board = r.member != nil
	steps := r.planner.Plan(&r.call)
	if r.steps.Load(steps, in, out, k); r.member != nil {
		r.member.use(&r.steps, steps.Rounds())
	}
	r.call.Forget()
	for done := false; !done && err == nil; {
		done, err = r.steps.Advance(r.transport, nil)
	}
	return err
}

// A table is a buffer with its blocks.
type table struct {
	Blocks
	data []byte
}

func (t table) block(i int) []byte { return t.Of(t.data, i) }

func (r *runner) runBlocks(op Op, root int, in, out table, k *reduce.Kernel) error {
	r.call.SendBlocks.set(in.Blocks)
	r.call.RecvBlocks.set(out.Blocks)
	return r.run(op, root, in.data, out.data, k)
}
