package pool

import (
	"context"
	"fmt"
	"slices"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/tasks/internal/store"
)

// root lends calls to facets, and keeps the journal.
type root struct {
	lender
	node      *node
	journal   Journal // nil if there is none
	facets    []*facet
	terms     map[int32]*facet // those that last
	lastTerm  int32
	gangCount int
	crowded   bool          // a gang waits for ranks, during this round of lending
	assembled chan struct{} // closed once the required facets are ready
	changes   []change      // for the next step
	catalog   catalog
	board     board
}

// facet is one incarnation of a facet, through all its schedulers' terms.
type facet struct {
	name   string
	via    *channel
	living map[int32]int // from a rank of the facet to one of the channel
	child  *child
}

func newRoot(n *node, journal Journal) *root {
	r := &root{node: n, journal: journal, terms: map[int32]*facet{}, assembled: make(chan struct{})}
	r.lender = newLender(r, false)
	r.catalog = catalog{pins: map[callID][]store.Blob{}, blobs: map[store.Blob]*listing{}, maker: &Task{node: n, taskContext: taskContext{ctx: n.ctx}}}
	r.board = board{waiting: map[*Future]bool{}, activities: map[owner]activity{}, instructions: map[Key]Instruction{}}
	if journal != nil {
		r.takeInstructions()
	}
	return r
}

// admit adds the facets that a channel reaches.
func (r *root) admit(via *channel) {
	last := -1
	for rank, place := range via.comm.RemoteGroup().Places() {
		if place.Facet != last {
			last, r.facets = place.Facet, append(r.facets, &facet{name: place.FacetName, via: via, living: map[int32]int{}})
		}
		r.facets[len(r.facets)-1].living[int32(place.Rank)] = rank
	}
	r.noticeDeaths()
}

// noticeDeaths forgets dead ranks, and appoints a scheduler to each facet that lacks one.
func (r *root) noticeDeaths() {
	r.facets = slices.DeleteFunc(r.facets, func(f *facet) bool {
		dead := f.via.comm.Failed()
		successor := -1
		for inFacet, rank := range f.living {
			if slices.Contains(dead, rank) {
				delete(f.living, inFacet)
			} else if successor < 0 || rank < successor {
				successor = rank
			}
		}
		if f.child == nil || f.child.address.rank != successor {
			r.replaceScheduler(f, successor)
		}
		if successor < 0 && f.via.stopReceiving != nil {
			f.via.stopReceiving()
		}
		return successor < 0
	})
	r.purge(r.orphaned)
	for id := range r.catalog.pins {
		if !r.lives(id.Owner) {
			r.unpin(id)
		}
	}
}

func (r *root) replaceScheduler(f *facet, successor int) {
	var members []member
	if old := f.child; old != nil {
		delete(r.terms, old.term)
		r.removeDead(old)
		members = old.members
	}
	if successor < 0 {
		return
	}
	r.lastTerm++
	r.terms[r.lastTerm], f.child = f, r.adopt(r.lastTerm, address{f.via, successor}, r.journal != nil)
	f.child.members = members // until it says otherwise, so that calls for them wait
}

func (r *root) orphaned(c *call) bool { return !r.lives(c.Spec.Owner) }

func (r *root) lives(o owner) bool {
	if o.Term == 0 {
		return true
	}
	f := r.terms[o.Term]
	if f == nil {
		return false
	}
	_, lives := f.living[o.Rank]
	return lives
}

func (r *root) onReport(term int32, report *report) {
	f := r.terms[term]
	if f == nil {
		return
	}
	if !f.child.ready {
		f.child.orders() // its answer times the first round trip
	}
	if report.Data != nil {
		r.hearGains(term, report.Data)
		defer r.hearLosses(report.Data)
	}
	for _, record := range report.Records {
		r.record(record)
	}
	for _, a := range report.Activities {
		r.board.activities[owner{term, int32(a.Place.Rank)}] = a
	}
	if r.hear(f.child, report); len(report.Changes) > 0 {
		r.amend(report.Changes, true)
	}
}

func (r *root) step() {
	select {
	case <-r.assembled:
	default:
		if !slices.ContainsFunc(r.facets, func(f *facet) bool { return !f.child.ready && !f.via.comm.IsInter() }) {
			close(r.assembled)
		}
	}
	if r.journal != nil {
		r.steer()
	}
	if changes := r.changes; len(changes) > 0 {
		r.changes = nil
		r.amend(changes, false)
	}
	r.crowded = false
	r.dispatch()
	r.steal()
	r.flush(r.node)
}

func (r *root) submitted(c *call) {
	if r.orphaned(c) || c.Spec.Replay && r.replay(c) {
		return
	}
	if wish, found := r.board.instructions[c.Key]; wish.Cancel {
		r.finished(c, change{Cancel: byJournal}.refusal(c))
		return
	} else if found {
		c = c.withPriority(wish.Priority)
	}
	r.enqueue(r.arrive(r.place(c)))
}

// replay answers a call from the journal, and reports whether it is done with.
func (r *root) replay(c *call) bool {
	value, blobs, found, err := r.journal.Lookup(c.Key)
	if err != nil {
		r.node.fail(err)
		return true
	}
	if len(blobs) > 0 {
		r.pin(c.id(), blobs)
		r.learn(c, blobs)
	}
	if found {
		r.deliver(c, &outcome{ID: c.id(), Value: value, Blobs: blobs})
	}
	return found
}

func (r *root) finished(c *call, o *outcome) {
	if r.orphaned(c) {
		return
	}
	if !c.Spec.Remake {
		if r.learn(c, o.Blobs); r.journal != nil {
			r.record(newRecord(c, o))
		}
	}
	r.deliver(c, o)
}

// record adds the result's blobs, which its worker has had the root fetch, and hands it to the journal.
func (r *root) record(record Record) {
	for _, b := range record.Blobs {
		switch c, found := r.node.blobs.copies[b]; {
		case !found || record.Transient || record.files[b] != nil:
		case !b.File:
			record.Value = c.Bytes()
		default:
			file, err := c.Open()
			if err != nil {
				r.node.fail(fmt.Errorf("reading a file of task %s for the journal: %w", record.Name, err))
				return
			}
			if record.files == nil {
				record.files = map[store.Blob]store.Reader{}
			}
			record.files[b] = file
		}
	}
	if err := r.journal.Append(record); err != nil {
		r.node.fail(err)
	}
}

func (r *root) deliver(c *call, o *outcome) {
	if c.future != nil {
		r.node.resolve(c.future, o)
	} else if f := r.terms[c.Spec.Owner.Term]; f != nil {
		f.child.orders().Results = append(f.child.orders().Results, o)
	}
}

func (r *root) cannotFit(c *call) {
	var all []member
	for _, child := range r.children {
		all = append(all, child.members...)
	}
	need := c.Spec.Need
	suitable := need.Must.count(all)
	why := fmt.Sprintf("%d of the pool's %d will do", suitable, len(all))
	if suitable >= need.Ranks {
		why = "a task cannot combine an optional facet's ranks with another's"
	} else if need.Must.GPU && (Where{GPU: true}).count(all) == 0 {
		why = "no rank has passed WithGPU(true) to Run"
	}
	r.finished(c, refusal(c, failuref("task %s: %w: it needs %v, and %s", c.Spec.Func, ErrNoFit, need, why)))
}

// findRanks spreads a call that no facet can hold over as few facets as it can.
// Such gangs get disjoint ranks, so facets may start them in any order.
func (r *root) findRanks(k *class) bool {
	if r.crowded {
		return false
	}
	taken := map[int]bool{}
	for _, g := range r.gangs {
		for _, rank := range g.plan.Ranks {
			taken[rank] = taken[rank] || !g.yielded
		}
	}
	var offers []share
	for _, c := range k.gangable {
		offer := share{child: c}
		for i := range c.members {
			if m := &c.members[i]; c.ready && !taken[m.Home] && k.need.Must.selects(m) {
				offer.ranks = append(offer.ranks, m.Home)
			}
		}
		offers = append(offers, offer)
	}
	slices.SortStableFunc(offers, func(a, b share) int { return len(b.ranks) - len(a.ranks) })
	missing := k.need.Ranks
	for i, offer := range offers {
		if len(offer.ranks) >= missing {
			offers[i].ranks = offer.ranks[:missing]
			shares := offers[:i+1]
			slices.SortFunc(shares, func(a, b share) int { return a.ranks[0] - b.ranks[0] })
			r.gangCount++
			r.startGang(k.pop(), planGang(shares, gangTag(0, r.gangCount)), shares)
			return true
		}
		missing -= len(offer.ranks)
	}
	r.crowded = true
	return false
}

// dismiss tells each rank itself, so that no scheduler's death leaves one waiting.
func (r *root) dismiss(via *channel, why *stop) {
	for rank := range via.comm.RemoteSize() {
		if to := (address{via, rank}); !to.isSelf() {
			r.node.send(to, &message{Stop: why})
		}
	}
}

// admitOptional admits optional facets as they join.
func (n *node) admitOptional() {
	for {
		inter, err := n.world.NextFacet(n.ctx)
		if err != nil {
			n.fail(err)
			return
		}
		via := newChannel(inter, farTag)
		present, stopReceiving := context.WithCancel(n.ctx)
		via.stopReceiving = stopReceiving
		n.mu.Lock()
		n.guests = append(n.guests, via)
		n.root.admit(via)
		n.settle()
		n.mu.Unlock()
		n.serving.Go(func() { n.host(present, via) })
	}
}

// host receives from an optional facet while it is present, and frees its communicator once it has left.
func (n *node) host(present context.Context, via *channel) {
	err := via.receive(present, mpi.AnySource, n.onMessage)
	if present.Err() == nil || n.ctx.Err() != nil {
		n.fail(err)
		return // it is still to be dismissed
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.guests = slices.DeleteFunc(n.guests, func(guest *channel) bool { return guest == via })
	via.closed = true
	n.blobs.noticeDeaths()
	_ = via.comm.Free() // nothing else frees it
}
