package pool

import (
	"time"

	"github.com/gompirun/gompi/mpi"
)

const (
	// showEvery is how often the journal's list of unfinished tasks is renewed.
	showEvery = 250 * time.Millisecond
	// showCost spaces the renewals of a long list: it is added to the pause for each task.
	showCost = 5 * time.Microsecond
	// maxListed bounds the tasks that one rank tells the root about.
	maxListed = 1024
	// maxListedArgs bounds the argument that goes with each.
	maxListedArgs = 4096
)

// Instruction is a user's wish for the task with a key.
type Instruction struct {
	Key      Key
	Cancel   bool
	Priority int32 // unless Cancel
}

const byJournal = "a request in the journal"

// Pending is a task that has not finished.
type Pending struct {
	call    *call
	Waiting bool       // for its inputs
	Place   *mpi.Place // nil unless it runs
	Started int64
}

// Key returns the task's key.
func (p *Pending) Key() Key { return p.call.Key }

// Priority returns the task's present priority.
func (p *Pending) Priority() int32 { return p.call.Priority }

// Record returns what is known before the task ends, less its inputs.
func (p *Pending) Record() Record {
	c := p.call
	return Record{Key: c.Key, Parent: c.Spec.Parent, Name: c.Spec.Func, Args: c.Args, Ranks: c.width(), Submitted: c.Submitted}
}

// activity is a rank's list of what the root cannot see: its running tasks, and the calls that they have submitted.
type activity struct {
	Place mpi.Place
	Tasks []listed
}

type listed struct {
	Call    *call
	Started int64 // 0 unless it runs on this rank
}

// lister decides when a worker renews its activity.
type lister struct {
	at      time.Duration
	summary uint64 // of the last list
	stale   bool   // a listed task has ended
}

// list makes the tasks that last visible. Short ones come and go too fast to be worth the cost.
func (w *worker) list() {
	now := clock()
	due := now-w.lister.at >= showEvery
	if due {
		w.lister.at = now
		for _, t := range w.active {
			if t.listed = w.journal && t.first; !t.spanned {
				t.beginSpan()
			}
		}
	}
	if w.journal && (due || w.lister.stale) {
		w.reportActivity()
	}
}

func (w *worker) reportActivity() {
	a, summary := activity{Place: w.node.self.Place}, uint64(0)
	add := func(c *call, started int64) {
		brief := *c
		if brief.Inputs, brief.future = nil, nil; c.Spec.Owner.Term == 0 || len(c.Args) > maxListedArgs {
			brief.Args = nil
		}
		a.Tasks, summary = append(a.Tasks, listed{&brief, started}), summary+c.Key.Lo+uint64(started)
	}
	for _, t := range w.active {
		if t.listed && len(a.Tasks) < maxListed {
			add(t.call, t.started)
		}
	}
	for _, f := range w.futures {
		if len(a.Tasks) >= maxListed {
			break
		}
		add(f.call, 0)
	}
	if summary != w.lister.summary {
		w.report().Activities = append(w.report().Activities, a)
	}
	w.lister.summary, w.lister.stale = summary, false
}

// board is the root's view of unfinished tasks, for the journal.
type board struct {
	waiting      map[*Future]bool // the driver's calls that lack inputs
	activities   map[owner]activity
	instructions map[Key]Instruction // they stand, for calls that are yet to come
	due          time.Duration
}

// steer shows the unfinished tasks, and applies users' instructions to them.
func (r *root) steer() {
	if clock() < r.board.due {
		return
	}
	pending := r.pending()
	r.board.due = clock() + showEvery + time.Duration(len(pending))*showCost
	if r.takeInstructions(); len(r.board.instructions) > 0 {
		for i := range pending {
			r.instruct(&pending[i])
		}
	}
	r.journal.Show(pending)
}

func (r *root) instruct(p *Pending) {
	switch wish, found := r.board.instructions[p.Key()]; {
	case !found:
	case wish.Cancel && p.Waiting:
		if f := p.call.future; f.result.Load() == nil {
			f.cancel(byJournal)
		}
	case wish.Cancel:
		r.changes = append(r.changes, change{ID: p.call.id(), Cancel: byJournal})
	case wish.Priority != p.Priority() && p.Place == nil:
		r.changes = append(r.changes, change{ID: p.call.id(), Priority: wish.Priority})
		p.call = p.call.withPriority(wish.Priority)
	}
}

func (r *root) takeInstructions() {
	for _, wish := range r.journal.Instructions() {
		if !r.board.instructions[wish.Key].Cancel {
			r.board.instructions[wish.Key] = wish
		}
	}
}

func (r *root) pending() []Pending {
	pending := make([]Pending, 0, r.queued())
	below := map[callID]Pending{}
	for rank, a := range r.board.activities {
		if !r.lives(rank) {
			delete(r.board.activities, rank)
			continue
		}
		for _, task := range a.Tasks {
			if task.Started > 0 {
				below[task.Call.id()] = Pending{call: task.Call, Place: &a.Place, Started: task.Started}
			} else if below[task.Call.id()].Place == nil {
				below[task.Call.id()] = Pending{call: task.Call}
			}
		}
	}
	add := func(c *call) {
		p := below[c.id()]
		delete(below, c.id())
		p.call = c
		pending = append(pending, p)
	}
	for _, c := range r.children {
		for id, loan := range c.loans {
			if g := r.gangs[id]; g == nil || g.pending[0] == c {
				add(loan.call)
			}
		}
	}
	for _, k := range r.waiting {
		for _, entries := range [][]entry{k.others, k.inOrder} {
			for _, e := range entries {
				add(e.call)
			}
		}
	}
	for _, p := range below {
		if p.call.Spec.Owner.Term != 0 {
			pending = append(pending, p)
		}
	}
	for f := range r.board.waiting {
		pending = append(pending, Pending{call: f.call, Waiting: true})
	}
	return pending
}
