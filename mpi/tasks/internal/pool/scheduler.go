package pool

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/gompirun/gompi/mpi/tasks/internal/store"
)

// scheduler lends a facet's calls to its workers.
type scheduler struct {
	lender
	uplink
	node      *node
	journal   bool
	workers   map[int]*child   // by rank of node.home
	byOwner   map[int32]*child // by rank of the facet
	announced int              // the membership that the root knows of

	received  int
	born      map[callID]bool // submitted here, and unknown to the root
	bornSince time.Duration   // when born was last empty
	parts     []entry         // of gangs that span facets
	spanning  map[callID]bool // the parts that have started
	gangCount int
	wanted    *recall // the root's, while workers give back what they hold
	roundTrip time.Duration

	copies map[store.Blob]map[int32]uint64 // the serial of each, by rank of the facet
}

func newScheduler(n *node, term int32, parent address, journal bool) *scheduler {
	s := &scheduler{
		uplink: uplink{term: term, parent: parent}, node: n, journal: journal,
		workers: map[int]*child{}, byOwner: map[int32]*child{}, born: map[callID]bool{}, spanning: map[callID]bool{},
		copies: map[store.Blob]map[int32]uint64{},
	}
	s.lender = newLender(s, true)
	for rank, place := range n.home.Group().Places() {
		if place.Facet == n.self.Place.Facet {
			worker := s.adopt(term, address{n.near, rank}, journal)
			s.workers[rank], s.byOwner[int32(place.Rank)] = worker, worker
		}
	}
	s.noticeDeaths()
	return s
}

func (s *scheduler) noticeDeaths() {
	for _, rank := range s.node.home.Failed() {
		if worker := s.workers[rank]; worker != nil {
			delete(s.workers, rank)
			s.removeDead(worker)
			s.purge(func(c *call) bool {
				orphan := s.born[c.id()] && !s.byOwner[c.Spec.Owner.Rank].ready
				if orphan {
					delete(s.born, c.id())
				}
				return orphan
			})
		}
	}
}

func (s *scheduler) onOrders(o *orders) {
	if o.Echo > 0 {
		sample := max(1, clock()-o.Echo)
		s.roundTrip = (7*cmp.Or(s.roundTrip, sample) + sample) / 8
	}
	for _, c := range o.Calls {
		s.received += c.width()
		if c.ganged() {
			s.parts = append(s.parts, s.arrive(c))
		} else {
			s.enqueue(s.arrive(c))
		}
	}
	for _, result := range o.Results {
		s.deliver(result)
	}
	for _, id := range o.Yield {
		s.yield(id)
	}
	for _, id := range o.Cancel {
		s.cancel(id)
		if i := slices.IndexFunc(s.parts, func(e entry) bool { return e.id() == id }); i >= 0 {
			s.finished(s.parts[i].call, &outcome{ID: id, Verdict: followed})
			s.parts = slices.Delete(s.parts, i, i+1)
		}
	}
	if len(o.Changes) > 0 {
		s.amend(o.Changes, false)
	}
	for _, r := range o.Drop {
		s.drop(r)
	}
	if o.Recall != nil {
		s.beginRecall(o.Recall)
	}
}

func (s *scheduler) onReport(from int, r *report) {
	worker := s.workers[from]
	if worker == nil {
		return
	}
	for _, id := range r.Yield {
		if s.spanning[id] {
			s.report().Yield = append(s.report().Yield, id)
		}
	}
	s.record(r.Records...)
	if r.Data != nil {
		s.hearData(r.Data)
	}
	if len(r.Activities) > 0 {
		s.report().Activities = append(s.report().Activities, r.Activities...)
	}
	if s.hear(worker, r); len(r.Changes) > 0 {
		s.amend(r.Changes, true)
	}
}

func (s *scheduler) step() {
	if !s.allReady() {
		s.lender.flush(s.node)
		return
	}
	if s.announced != s.membership {
		s.announced, s.report().Members = s.membership, s.members()
	}
	s.answerRecall()
	for _, worker := range s.children {
		worker.held = s.wanted != nil && worker.idle() == 0
	}
	s.parts = slices.DeleteFunc(s.parts, s.startPart)
	s.dispatch()
	s.steal()
	s.lender.flush(s.node)
	s.uplink.flush(s.node, s.status())
}

func (s *scheduler) members() (members []member) {
	for _, worker := range s.children {
		members = append(members, worker.members...)
	}
	return members
}

// status asks for enough calls to last through a round trip to the root, and offers thieves the rest.
func (s *scheduler) status() status {
	queued := s.queued()
	total := status{Received: s.received, Backlog: queued, Spare: queued}
	for _, worker := range s.children {
		total.Backlog += worker.load()
		total.Window += worker.status.Window
		total.Spare += worker.status.Spare
		total.Rate += worker.status.Rate
		if !worker.held {
			total.Idle += worker.idle()
		}
	}
	total.Window += min(int(math.Ceil(total.Rate*(s.roundTrip*3/2+lookahead).Seconds())), maxPrefetch*len(s.children))
	// Recursion keeps the queue short however much work is left, so once it has lasted, all is on offer.
	if soon := s.roundTrip + lookahead; len(s.born) == 0 || clock()-s.bornSince < 2*soon {
		total.Spare = max(0, total.Spare-int(total.Rate*soon.Seconds()))
	}
	return total
}

func (s *scheduler) submitted(c *call) {
	k := s.classOf(c.Spec.Need)
	prefersElsewhere := k.need.Prefer != Where{} && k.need.Prefer.count(s.members()) == 0
	placed, here := s.place(c)
	if c.Spec.Replay || prefersElsewhere || !here {
		s.report().Submitted = append(s.report().Submitted, c)
		return
	}
	if len(s.born) == 0 {
		s.bornSince = clock()
	}
	s.born[c.id()] = true
	s.enqueue(s.arrive(placed))
}

func (s *scheduler) cannotFit(c *call) { s.giveUp(c, &s.report().Returned, &s.report().Submitted) }

// giveUp hands a call to the root, which needs the whole of it only if it was born here.
func (s *scheduler) giveUp(c *call, loans *[]returned, born *[]*call) {
	if s.born[c.id()] {
		delete(s.born, c.id())
		*born = append(*born, c)
	} else {
		*loans = append(*loans, returned{c.id(), c.Tries})
	}
}

func (s *scheduler) finished(c *call, o *outcome) {
	if !s.born[o.ID] {
		delete(s.spanning, o.ID)
		s.report().Outcomes = append(s.report().Outcomes, o)
		return
	}
	delete(s.born, o.ID)
	if len(o.Blobs) > 0 && c.light() {
		news := s.report().data()
		news.Recipes = append(news.Recipes, recipe{c, o.Blobs})
	}
	if s.deliver(o) && s.journal {
		s.record(newRecord(c, o))
	}
}

func (s *scheduler) record(records ...Record) {
	if len(records) > 0 {
		s.report().Records = append(s.report().Records, records...)
	}
}

// deliver reports whether the future's owner lives.
func (s *scheduler) deliver(o *outcome) bool {
	worker := s.byOwner[o.ID.Owner.Rank]
	if worker.ready {
		worker.orders().Results = append(worker.orders().Results, o)
	}
	return worker.ready
}

// findRanks gives a parallel task the first ranks to fall idle. Until there are
// enough, it holds all that suit it, so that narrower calls cannot starve it.
func (s *scheduler) findRanks(k *class) bool {
	var shares []share
	for _, preferred := range []bool{true, false} {
		for _, worker := range k.gangable {
			if m := &worker.members[0]; worker.idle() > 0 && !worker.held && k.need.Prefer.selects(m) == preferred {
				shares = append(shares, share{worker, []int{m.Home}})
			}
		}
	}
	if len(shares) < k.need.Ranks {
		for _, worker := range k.gangable {
			worker.held = true
		}
		return false
	}
	shares = shares[:k.need.Ranks]
	s.gangCount++
	s.startGang(k.pop(), planGang(shares, gangTag(s.term, s.gangCount)), shares)
	return true
}

// startPart is findRanks for the ranks that the root has chosen. It reports whether the part is done with.
func (s *scheduler) startPart(e entry) bool {
	var shares []share
	for _, rank := range e.Spec.Gang.Ranks {
		if worker := s.workers[rank]; worker != nil {
			shares = append(shares, share{worker, []int{rank}})
		}
	}
	if len(shares) < e.width() {
		s.finished(e.call, &outcome{ID: e.id(), Verdict: lost})
		return true
	}
	if slices.ContainsFunc(shares, func(sh share) bool { return sh.child.idle() == 0 }) {
		for _, sh := range shares {
			sh.child.held = true
		}
		return false
	}
	s.spanning[e.id()] = true
	s.startGang(e, e.Spec.Gang, shares)
	return true
}

// beginRecall turns to the workers for what the queue lacks.
func (s *scheduler) beginRecall(r *recall) {
	s.wanted = r
	missing := r.Most - s.queued()
	for _, worker := range s.children {
		if most := min(missing, worker.status.Spare); most > 0 && !worker.recalling {
			worker.recall(&recall{Thief: r.Thief, Idle: r.Idle, Most: most}, nil)
			missing -= most
		}
	}
}

func (s *scheduler) answerRecall() {
	r := s.wanted
	if r == nil || slices.ContainsFunc(s.children, func(c *child) bool { return c.recalling && c.thief == nil }) {
		return
	}
	given, missing := &recalled{}, r.Most
	for _, k := range s.waiting {
		if missing <= 0 || !r.wants(k.need) {
			continue
		}
		for _, e := range k.extract(max(1, missing/k.need.Ranks), func(*call) bool { return true }) {
			s.giveUp(e.call, &given.Returned, &given.Submitted)
			missing -= k.need.Ranks
		}
	}
	s.wanted, s.report().Recalled = nil, given
}
