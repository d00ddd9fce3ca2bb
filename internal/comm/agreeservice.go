package comm

import (
	"errors"
	"slices"
	"sync"

	"github.com/gompirun/gompi/internal/agreement"
	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/mpierr"
)

// agreementService connects a rank's agreement.Node to the engine. Its messages use one context
// for all communicators, so that a rank still answers for an agreement whose communicator it has freed.
// It starts with the rank's first agreement.
type agreementService struct {
	mu      sync.Mutex
	rt      *Runtime
	task    *engine.Task
	context *engine.Context
	node    agreement.Node
	active  []*activeAgreement

	inbox   engine.Request
	chunk   []byte
	partial map[*engine.Peer][]byte
}

// A long message goes in chunks, so that the receive that always waits needs little memory.
const (
	agreementChunk = 256
	moreChunks     = 1 // as a stamp
)

// activeAgreement is the agreement.Group of one call.
type activeAgreement struct {
	service *agreementService
	comm    *shared
	call    string
	id      uint64
	watches []watch

	request  engine.Request
	decision agreement.Vote
}

// A watch is a receive that no message matches, so it ends only when its member is gone.
type watch struct {
	member  int
	request engine.Request
}

func (s *agreementService) begin(c *shared, call string, id uint64, vote agreement.Vote) *activeAgreement {
	s.mu.Lock()
	if s.task == nil {
		s.rt, s.task, s.context = c.rt, c.engine.NewTask(s.step), c.engine.WellKnownContext(agreementContext)
		s.chunk = make([]byte, agreementChunk)
		s.listen()
	}
	a := &activeAgreement{service: s, comm: c, call: call, id: id, request: s.task.NewRequest(call)}
	s.active = append(s.active, a)
	c.holds.Add(1)
	vote.Gone = s.deadMembers(c)
	s.node.Begin(id, c.members.size(), c.self(), vote, a)
	s.mu.Unlock()
	s.task.Run()
	return a
}

// deadMembers is c's, and stops the node if the deaths come from losing the first facet.
func (s *agreementService) deadMembers(c *shared) agreement.Set {
	dead := c.deadMembers()
	if lost := c.engine.FacetLost(s.rt.layout.facets[0].Addr(0)); lost != nil {
		s.node.Stop(mpierr.New(mpierr.ProcFailed, "the job goes on only with its first facet: %w", lost))
	}
	return dead
}

func (s *agreementService) listen() {
	s.inbox = s.rt.rank.Engine.Irecv(&engine.Recv{
		Context: s.context, Channel: engine.Recovery, Source: engine.Any, Data: s.chunk, Idle: true, Task: s.task,
	})
}

func (s *agreementService) step() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.receive() || slices.ContainsFunc(s.active, (*activeAgreement).noticeDepartures) {
	}
}

// receive reports whether there was a chunk to take.
func (s *agreementService) receive() bool {
	var got engine.Status
	done, err := s.inbox.Collect(&got)
	if _, senderGone := errors.AsType[*engine.PeerError](err); err != nil && !senderGone {
		s.node.Stop(err)
		return false
	}
	if done && err == nil {
		s.take(got.Peer, s.chunk[:got.Bytes], got.Stamp == moreChunks)
	}
	if done {
		s.listen()
	}
	return done
}

func (s *agreementService) take(from *engine.Peer, chunk []byte, more bool) {
	whole := append(s.partial[from], chunk...)
	if delete(s.partial, from); more {
		if s.partial == nil {
			s.partial = map[*engine.Peer][]byte{}
		}
		s.partial[from] = whole
		return
	}
	if m, err := agreement.Parse(whole); err != nil {
		s.node.Stop(mpierr.New(mpierr.Other, "from %v: %w", from, err))
	} else if answer, ok := s.node.Receive(m); ok {
		s.send(from, answer)
	}
}

func (s *agreementService) send(to *engine.Peer, m agreement.Message) {
	for rest := m.Append(make([]byte, 0, 32)); len(rest) > 0; {
		n := min(len(rest), agreementChunk)
		chunk := engine.Send{Context: s.context, Channel: engine.Recovery, To: to, RemoteID: s.context.ID(), Data: rest[:n], Call: "Agree"}
		if rest = rest[n:]; len(rest) > 0 {
			chunk.Stamp = moreChunks
		}
		// A send fails only if its receiver is gone, which a watch shows where it matters.
		if sent, err := s.rt.rank.Engine.TrySend(&chunk); !sent && err == nil {
			s.rt.rank.Engine.Isend(&chunk).Free()
		}
	}
}

// awaitDeparture returns why a member is gone, which another has seen. It waits for the news to come here too, so that Failed lists it.
func (s *agreementService) awaitDeparture(c *Comm, call string, member int) error {
	s.send(c.peer(member), agreement.Greeting())
	r := c.expectation(call, engine.Recovery, member, 0, nil)
	return c.engine.Recv(c.ctx, &r, &engine.Status{})
}

// Send implements agreement.Group.
func (a *activeAgreement) Send(member int, m agreement.Message) {
	a.service.send(a.comm.peer(member), m)
}

// Watch implements agreement.Group.
func (a *activeAgreement) Watch(member int) {
	r := a.comm.expectation(a.call, engine.Recovery, member, 0, nil)
	r.Task = a.service.task
	a.watches = append(a.watches, watch{member, a.comm.engine.Irecv(&r)})
}

// noticeDepartures reports whether a watch has ended.
func (a *activeAgreement) noticeDepartures() bool {
	for i, w := range a.watches {
		done, err := w.request.Collect(&engine.Status{})
		if !done {
			continue
		}
		a.watches = slices.Delete(a.watches, i, i+1)
		if _, gone := errors.AsType[*engine.PeerError](err); !gone {
			a.service.node.Stop(err)
			return true
		}
		gone := a.service.deadMembers(a.comm)
		if at, listed := slices.BinarySearch(gone, w.member); !listed { // it has finalized
			gone = slices.Insert(gone, at, w.member)
		}
		a.service.node.Gone(a.id, gone)
		return true
	}
	return false
}

// Finish implements agreement.Group.
func (a *activeAgreement) Finish(decision agreement.Vote, err error) {
	for _, w := range a.watches {
		w.request.Cancel()
		w.request.Free()
	}
	s := a.service
	s.active = slices.DeleteFunc(s.active, func(other *activeAgreement) bool { return other == a })
	a.decision = decision
	a.comm.release()
	a.request.Complete(err)
}
