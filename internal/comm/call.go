package comm

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gompirun/gompi/collectives"
	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/mpierr"
)

// Call is one collective in progress. Begin makes one, one of its methods runs
// the collective, and End takes that method's error.
type Call struct {
	*shared
	staging
	runner *collectives.Runner // over the caller's own group

	ctx       context.Context
	name      string
	tag       int // the sequence number
	stamp     stamp
	begin     int64
	usual     bool        // it is shared.usualCall
	usable    bool        // the communicator had not been freed
	started   bool        // other ranks may have heard from it
	unaudited bool        // collectives with a root have run since the last audit
	peerDied  bool        // every member is going to learn so from the engine
	transfers []*transfer // not yet waited for

	lastReduction checkedReduction
}

// Begin takes the next place in c's order of collectives.
func (c *Comm) Begin(kind Kind) *Call {
	var k *Call
	if !c.usualCallTaken.CompareAndSwap(false, true) {
		k = c.anotherCall()
	} else if k = c.usualCall; k == nil {
		k = c.anotherCall()
		k.usual, c.usualCall = true, k
	}
	k.ctx, k.name, k.stamp, k.usable = c.ctx, kindNames[kind].blocking, stamp(kind), !c.freed.Load()
	k.tag = int(c.sequence.Add(1) & MaxTag)
	k.begin = c.trace.Begin()
	return k
}

func (s *shared) anotherCall() *Call {
	if k, ok := s.otherCalls.Get().(*Call); ok {
		return k
	}
	s.topologyOnce.Do(func() {
		var place func(rank int) (facet, host int)
		if sites := s.rt.sitesOf(s.local); sites != nil {
			place = func(rank int) (facet, host int) { return int(sites[rank].facet), int(sites[rank].host) }
		}
		s.topology = collectives.NewTopology(s.rank, s.size, place)
	})
	k := &Call{shared: s}
	k.runner = collectives.NewRunner((*groupPeer)(k), s.topology, s.rt.layout.choices)
	return k
}

// Start runs a collective on a goroutine.
func (c *Comm) Start(kind Kind, run func(*Call) error) Request {
	k := c.Begin(kind)
	k.name = kindNames[kind].nonblocking
	done := c.engine.NewRequest(k.name)
	if k.usable {
		c.background(func() { done.Complete(k.End(run(k))) })
	} else {
		done.Complete(k.End(errFreed))
	}
	return Request{transfer: done, comm: c}
}

// ready is the last step before a collective's first message.
func (k *Call) ready() error {
	if !k.usable {
		return errFreed
	}
	if k.err != nil {
		return k.err
	}
	k.started = true
	if k.size == 1 && !k.inter {
		return k.checkAlone()
	}
	return nil
}

// checkAlone finds out, for a collective that sends nothing, whether the communicator
// still works. Unlike a probe, a cancelled receive never yields the core.
func (k *Call) checkAlone() error {
	t := k.irecv(k.self(), nil)
	t.request.Cancel()
	return k.wait(t)
}

// End finishes the call. It makes sure that a failure here leaves no other rank waiting.
func (k *Call) End(err error) error {
	if err == nil && k.stamp.hasRoot() {
		k.unaudited = true
	} else if err == nil && k.unaudited {
		err = k.audit()
	}
	if err != nil {
		return k.abandon(err)
	}
	if len(k.stages) > 0 {
		if err = k.store(); err != nil {
			err = k.fail(k.name, err)
		}
		k.staging.release()
	}
	k.trace.Call(k.name, k.begin)
	k.ctx, k.started = nil, false
	if k.usual {
		k.usualCallTaken.Store(false)
	} else {
		k.otherCalls.Put(k)
	}
	return err
}

// audit looks for a message that an earlier collective left behind. Ranks that
// disagree on a root may all only send, and so all succeed.
func (k *Call) audit() error {
	if k.holds.Load() > 1 { // it might belong to a collective that is still running
		return nil
	}
	k.unaudited = false
	var oldest engine.Status
	found := k.context.Oldest(engine.Collective, &oldest)
	if age := (k.tag - oldest.Tag) & MaxTag; !found || age == 0 || age > MaxTag/2 {
		return nil
	}
	return mpierr.New(mpierr.NotSame, "earlier, %v called %v, and %v did not", oldest.Peer, stamp(oldest.Stamp), k.peer(k.self()))
}

func (k *Call) abandon(err error) error {
	e := k.fail(k.name, k.explain(k.findCause(err)))
	switch {
	case !k.usable:
	case !k.started:
		k.refuse(e)
	case !k.peerDied:
		k.revokeAfter(e)
	}
	for _, t := range k.transfers {
		t.request.Abandon(e)
		t.request.Free()
	}
	k.staging.release()
	k.trace.Call(k.name, k.begin)
	if k.usual { // a call that failed is not reused
		k.usualCall = nil
		k.usualCallTaken.Store(false)
	}
	return e
}

// causePatience is how long a rank whose peer has walked out of a transfer waits to hear why.
const causePatience = 2 * time.Second

// findCause trades the news that a peer gave up a transfer for the revocation or
// death that made it do so, which is close behind. If neither comes, it revokes.
func (k *Call) findCause(err error) error {
	gaveUp, ok := errors.AsType[*engine.RevokedError](err)
	if !ok || !k.started {
		return err
	}
	for _, t := range slices.Clone(k.transfers) {
		if done, _ := t.request.Peek(k.ctx, false, &engine.Status{}); done {
			if seenHere := k.wait(t); seenHere != nil && classify(seenHere).Class != mpierr.Revoked {
				return seenHere
			}
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), causePatience)
	defer cancel()
	silence := k.expectation(k.name, engine.Collective, k.self(), k.tag, nil)
	silence.Stamp = uint64(k.stamp)
	if cause := k.engine.Recv(ctx, &silence, &engine.Status{}); ctx.Err() == nil {
		return k.note(cause)
	}
	k.revoke(gaveUp.Cause)
	return err
}

// explain puts a clash of stamps into words.
func (k *Call) explain(err error) error {
	clash, ok := errors.AsType[*engine.StampError](err)
	if !ok {
		return err
	}
	theirs, ours := stamp(clash.Theirs), stamp(clash.Ours)
	e := mpierr.New(mpierr.NotSame, "%v called %v, and %v called %v", clash.From, theirs, k.peer(k.self()), ours)
	e.Peer, e.Sent, e.Room = k.remote.rankOf(clash.From.Addr()), theirs.size(), ours.size()
	return e
}

// refuse tells every member that this rank will not take part in the collective.
// If all refuse, as when all pass the same bad root, the communicator is unharmed.
// Otherwise the stamps clash, here or at a rank that waits, and that revokes it.
func (k *Call) refuse(why *mpierr.Error) {
	s, name, tag := k.shared, k.name, k.tag
	for member := range s.members.size() {
		if member != s.self() {
			notice := s.envelope(name, engine.Collective, member, tag, nil)
			s.engine.Isend(&notice).Free()
		}
	}
	s.background(func() {
		for member := range s.members.size() {
			if member == s.self() {
				continue
			}
			notice := s.expectation(name, engine.Collective, member, tag, nil)
			notice.Idle = true
			if err := s.engine.Recv(nil, &notice, &engine.Status{}); err != nil { //nolint:staticcheck // the engine takes nil for no context
				if _, clash := errors.AsType[*engine.StampError](err); clash {
					s.revokeAfter(why)
				}
				return
			}
		}
	})
}
