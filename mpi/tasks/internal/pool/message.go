package pool

import "time"

// message is all that one role has to tell another at one moment.
type message struct {
	Term int32
	Down *orders
	Up   *report
	Stop *stop

	Question *question
	Answer   *answer
}

// orders go from a parent to a child. The first ones appoint a scheduler, or enlist a worker.
type orders struct {
	Journal bool
	Calls   []*call
	Results []*outcome // of calls that were submitted below
	Recall  *recall
	Yield   []callID // gangs in which some member waits for a future
	Cancel  []callID // gangs that have lost a member
	Changes []change
	Drop    []replica
	Echo    time.Duration // the last report's Clock, plus the time since it came
}

// recall asks for calls that have not started, on behalf of idle ranks.
type recall struct {
	Thief []member
	Idle  int
	Most  int // in ranks
}

func (r *recall) wants(need Need) bool {
	return need.Ranks <= r.Idle && need.Must.count(r.Thief) >= need.Ranks
}

// report goes from a child to its parent.
type report struct {
	Members    []member // when they have changed
	Status     status
	Records    []Record // of nested tasks that never left their facet
	Outcomes   []*outcome
	Submitted  []*call
	Yield      []callID
	Returned   []returned // loans that it cannot run
	Recalled   *recalled  // answers a recall
	Changes    []change   // from the owners of futures
	Data       *dataNews
	Activities []activity
	Clock      time.Duration
}

func (r *report) data() *dataNews {
	if r.Data == nil {
		r.Data = &dataNews{}
	}
	return r.Data
}

type returned struct {
	ID    callID
	Tries tries
}

type recalled struct {
	Returned  []returned
	Submitted []*call
}

// status is a child's account of its load. A call counts once for each rank that it takes.
type status struct {
	Received int     // ever, which tells the parent what is still on its way
	Backlog  int     // running or queued, but not waiting for a future
	Window   int     // the backlog that keeps it busy until it next hears from the parent
	Idle     int     // ranks
	Spare    int     // what it would give to a thief
	Rate     float64 // calls a second
}

// differs ignores the small changes that come with the passing of time alone.
func (s status) differs(old status) bool {
	far := func(a, b float64) bool { return a > 1.25*b || b > 1.25*a }
	return s.Received != old.Received || s.Backlog != old.Backlog || s.Idle != old.Idle ||
		far(float64(s.Window), float64(old.Window)) || far(float64(s.Spare), float64(old.Spare)) || far(s.Rate, old.Rate)
}

type stop struct {
	Failure *Failure // nil if the driver succeeded
}

// statusEvery spaces the reports to a distant root that have only a status, which nested tasks change all the time.
const statusEvery = 2 * time.Millisecond

// uplink is a child's end of the conversation.
type uplink struct {
	term   int32
	parent address
	next   *report
	told   status
	toldAt time.Duration
}

func (u *uplink) report() *report {
	if u.next == nil {
		u.next = &report{}
	}
	return u.next
}

func (u *uplink) flush(n *node, now status) {
	if u.next == nil && !now.differs(u.told) {
		return
	}
	if wait := u.toldAt + statusEvery - clock(); wait > 0 && u.next == nil && u.parent.via == n.far && !u.parent.isSelf() {
		n.timer.Reset(wait)
		return
	}
	r := u.report()
	u.next, u.told, u.toldAt = nil, now, clock()
	r.Status, r.Clock = now, u.toldAt
	n.send(u.parent, &message{Term: u.term, Up: r})
}

var epoch = time.Now()

func clock() time.Duration { return time.Since(epoch) }
