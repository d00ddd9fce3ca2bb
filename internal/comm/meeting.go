package comm

import (
	"cmp"
	"context"
	"encoding/binary"
	"math/rand/v2"

	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/wire"
)

// A meeting is an exchange among some ranks, in which no others have a part. It leaves the order of collectives alone.
type meeting struct {
	rt     *Runtime
	parent *Comm // whose context carries it; nil if the ranks share no communicator
	ctx    context.Context
	call   string
	key    uint64 // with tag, keeps apart the meetings of one rank
	tag    int
}

// The keys of meetings within a communicator.
const (
	forGroup = iota
	forFacets
	forLeaders
	forBoard
)

func (c *Comm) meeting(call string, key uint64, tag int) meeting {
	return meeting{rt: c.rt, parent: c, ctx: c.ctx, call: call, key: key, tag: tag}
}

// meeting returns one among ranks that share only a key.
func (rt *Runtime) meeting(ctx context.Context, call string, key uint64) meeting {
	return meeting{rt: rt, ctx: ctx, call: call, key: key, tag: int(key & MaxTag)}
}

// route returns the meeting's context, and the number that a rank's messages carry as their source.
func (m meeting) route(sender wire.Addr) (_ *engine.Context, source int) {
	if c := m.parent; c != nil {
		return c.context, int(m.key)*c.members.size() + c.members.rankOf(sender)
	}
	return m.rt.rank.Engine.WellKnownContext(meetingContext), int(hashOf(m.key, hashBytes(m.rt.public(sender).Append(nil))) & MaxTag)
}

// send does not wait. A rank that has died shows when it should answer, or in the first use of what the meeting makes.
func (m meeting) send(to wire.Addr, stamp uint64, data []byte) {
	e := m.rt.rank.Engine
	via, source := m.route(m.rt.self)
	e.Isend(&engine.Send{
		Context: via, Channel: engine.GroupCreate, To: e.Peer(to), RemoteID: via.ID(),
		Source: source, Tag: m.tag, Stamp: stamp, Data: data, Call: m.call,
	}).Free()
}

// recv takes a message of any length.
func (m meeting) recv(from wire.Addr) (stamp uint64, data []byte, err error) {
	via, source := m.route(from)
	return m.take(engine.Recv{Context: via, From: m.rt.rank.Engine.Peer(from), Source: source, Idle: m.parent != nil && m.parent.idle})
}

// take fills in the rest of r.
func (m meeting) take(r engine.Recv) (stamp uint64, data []byte, err error) {
	e := m.rt.rank.Engine
	r.Channel, r.Tag, r.Call = engine.GroupCreate, m.tag, m.call
	var got engine.Status
	matched, err := e.Mprobe(m.ctx, &r, true, &got)
	if err != nil {
		return 0, nil, err
	}
	r.Data = make([]byte, got.Sent)
	err = e.Imrecv(matched, &r).Wait(m.ctx, &got)
	return got.Stamp, r.Data, err
}

// tell passes on data or, in its place, a failure, whose class is the stamp.
func (m meeting) tell(to wire.Addr, data []byte, failure *mpierr.Error) {
	if failure != nil {
		m.send(to, uint64(failure.Class), []byte(mpierr.Detail(failure)))
	} else {
		m.send(to, 0, data)
	}
}

func (m meeting) hear(from wire.Addr) ([]byte, *mpierr.Error) {
	class, data, err := m.recv(from)
	switch {
	case err != nil:
		return nil, m.fail(err)
	case class != 0:
		return nil, m.fail(mpierr.New(mpierr.Class(class), "%s", data))
	}
	return data, nil
}

func (m meeting) fail(err error) *mpierr.Error {
	if m.parent == nil {
		return mpierr.In(classify(err), m.call, "")
	}
	e := m.parent.fail(m.call, err)
	e.Tag = m.tag
	return e
}

// meetingFanOut is the number of children of each rank in a meeting's tree.
const meetingFanOut = 16

// open opens a context on all of members, over a tree of them. The first one's choice of an id goes down,
// word that each has opened it comes up, and the outcome goes down. A rank always plays its whole
// part, and passes on a failure in place of data, so no death leaves another waiting.
func (m meeting) open(members *roster) (own *engine.Context, failure *mpierr.Error) {
	self, fingerprint := members.rankOf(m.rt.self), members.fingerprint(m.rt)
	var parent, children []wire.Addr // the first has no parent
	if self > 0 {
		parent = append(parent, members.addr((self-1)/meetingFanOut))
	}
	for child := self*meetingFanOut + 1; child <= (self+1)*meetingFanOut && child < members.size(); child++ {
		children = append(children, members.addr(child))
	}
	proposal := intsOf(int(fingerprint), int(derivedID(m.key, byMeeting, rand.Uint64())))
	pass := func(from, to []wire.Addr, check func(from wire.Addr, heard []byte) *mpierr.Error) {
		for _, a := range from {
			heard, failed := m.hear(a)
			if failure = cmp.Or(failure, failed); failure == nil && check != nil {
				failure = check(a, heard)
			}
		}
		for _, a := range to {
			m.tell(a, proposal, failure)
		}
	}

	pass(parent, children, func(from wire.Addr, heard []byte) *mpierr.Error {
		if len(heard) != len(proposal) || binary.LittleEndian.Uint64(heard) != fingerprint {
			e := m.rt.rank.Engine
			return m.fail(mpierr.New(mpierr.NotSame, "%v and %v passed different groups", e.Peer(m.rt.self), e.Peer(from)))
		}
		proposal = heard
		return nil
	})
	if failure == nil {
		var err error
		if own, err = m.rt.openContext(uint64(proposal.at(1))); err != nil {
			failure = m.fail(err)
		}
	}
	pass(children, parent, nil)
	pass(parent, children, nil)
	if failure != nil && own != nil {
		own.Free()
	}
	return own, failure
}

// create makes a communicator of one or two groups, all of whose members call.
func (m meeting) create(first, second *roster) (*Comm, error) {
	trace := m.rt.rank.Trace
	defer trace.Call(m.call, trace.Begin())
	members := first
	if second != nil {
		members = join(first, second)
	}
	own, failure := m.open(members)
	switch {
	case failure != nil && m.parent != nil && m.ctx != nil && m.ctx.Err() != nil:
		m.parent.revokeAfter(failure) // half an exchange would spoil the next
		return nil, failure
	case failure != nil:
		return nil, failure
	case m.parent != nil:
		return m.parent.derive(m.call, own, first, second), nil
	}
	return m.rt.newComm("a "+m.call, "a "+m.call, own, first, second), nil
}

// CreateGroup makes a communicator of g. Only its members call.
func (c *Comm) CreateGroup(g Group, tag int) (*Comm, error) {
	const call = "CreateGroup"
	err := c.checkSubgroup(g.roster())
	switch {
	case c.freed.Load():
		err = errFreed
	case c.inter:
		err = errNeedIntra
	case uint(tag) > MaxTag:
		err = badTag(tag)
	}
	if err != nil {
		return nil, c.fail(call, err)
	}
	if !g.roster().contains(c.rt.self) {
		return nil, nil
	}
	return c.meeting(call, forGroup, tag).create(g.members, nil)
}

// CreateFromGroup makes a communicator of g with no parent, or nil if g is empty. Only its members call.
// Calls that one rank makes at the same time need different tags.
func (rt *Runtime) CreateFromGroup(g Group, tag string) (*Comm, error) {
	m := rt.meeting(nil, "CreateFromGroup", hashBytes([]byte(tag))) //nolint:staticcheck // nil is no context
	switch {
	case g.Size() == 0:
		return nil, nil
	case g.Rank() == Undefined:
		return nil, m.fail(mpierr.New(mpierr.Group, "the caller is not in the group"))
	}
	return m.create(g.members, nil)
}
