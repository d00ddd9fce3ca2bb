package comm

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/mpierr"
)

// agreement is uniform consensus among the members, any of which may die at any
// moment. It relies on the launcher, which reports every death and nothing else.
//
// Each member sends its input to those before it, and so has a proposal that
// covers every living member once those before it are dead. Then the members
// take turns to send everyone their proposal, which the receivers adopt. After
// the turn of the first one that never dies, all hold its proposal and repeat it.
// Nobody needs an answer from a member that has already returned.
//
// For n members it takes n steps and 1.5 n² messages.
type agreement struct {
	*shared
	call string
	tag  int

	input        []byte
	proposalSize int
	// propose is given every member's input, or nil for those that are dead.
	propose func(inputs [][]byte) []byte
	// unclaimed, if not nil, is given a decision that the caller did not wait for.
	unclaimed func(decision []byte)

	sends []engine.Request
}

// decide returns the same proposal on every member. If c's context ends first,
// the agreement goes on without the caller, since the others depend on it.
func (c *Comm) decide(a *agreement) ([]byte, error) {
	if c.freed.Load() {
		return nil, c.fail(a.call, errFreed)
	}
	defer c.trace.Call(a.call, c.trace.Begin())
	a.shared, a.tag = c.shared, int(c.agreements.Add(1)&MaxTag)
	var (
		decision []byte
		err      error
		ended    <-chan struct{}
	)
	done := make(chan struct{})
	c.background(func() {
		defer close(done)
		decision, err = a.run()
	})
	if c.ctx != nil {
		ended = c.ctx.Done()
	}
	select {
	case <-ended:
		c.background(func() {
			if <-done; err == nil && a.unclaimed != nil {
				a.unclaimed(decision)
			}
		})
		return nil, c.fail(a.call, context.Cause(c.ctx))
	case <-done:
	}
	if err != nil {
		return nil, c.fail(a.call, err)
	}
	return decision, nil
}

func (a *agreement) run() (proposal []byte, err error) {
	defer func() {
		for _, send := range a.sends {
			_ = send.Wait(nil, &engine.Status{}) //nolint:staticcheck // no context; a send fails only if its receiver is gone
		}
	}()
	self, n := a.self(), a.members.size()
	for member := range self {
		a.tell(member, a.input)
	}
	inputs := make([][]byte, n)
	inputs[self] = a.input
	for member := self + 1; member < n; member++ {
		if inputs[member], err = a.hear(member, len(a.input)); err != nil {
			return nil, err
		}
	}
	for turn := range n {
		if turn != self {
			heard, err := a.hear(turn, a.proposalSize)
			if err != nil {
				return nil, err
			}
			if heard != nil {
				proposal = heard
			}
			continue
		}
		if proposal == nil {
			proposal = a.propose(inputs)
		}
		for step := 1; step < n; step++ {
			a.tell((self+step)%n, proposal)
		}
	}
	return proposal, nil
}

func (a *agreement) tell(member int, data []byte) {
	s := a.envelope(a.call, engine.Recovery, member, a.tag, data)
	a.sends = append(a.sends, a.engine.Isend(&s))
}

// hear returns a member's next message, or nil if it is gone.
func (a *agreement) hear(member, size int) ([]byte, error) {
	r := a.expectation(a.call, engine.Recovery, member, a.tag, make([]byte, size))
	var got engine.Status
	err := a.engine.Recv(nil, &r, &got) //nolint:staticcheck // the engine takes nil for no context
	if gone, ok := errors.AsType[*engine.PeerError](err); ok && gone.Peer == r.From {
		return nil, nil
	}
	if err == nil && got.Sent != size {
		err = mpierr.New(mpierr.NotSame, "of this rank and %v, one called Agree and the other Shrink", r.From)
	}
	return r.Data, err
}

// AgreeBits returns the bitwise and of every living member's flags. The error is the same everywhere too.
func (c *Comm) AgreeBits(flags uint32) (uint32, error) {
	// An input is the flags, then a bit for each member whose death has been acknowledged.
	const flagBytes = 4
	n := c.members.size()
	input := make([]byte, flagBytes+(n+7)/8)
	binary.LittleEndian.PutUint32(input, flags)
	c.mu.Lock()
	for _, member := range c.acknowledged {
		input[flagBytes+member/8] |= 1 << (member % 8)
	}
	c.mu.Unlock()

	// A proposal is the outcome, then one more than a member whose death is news to some, or 0.
	propose := func(inputs [][]byte) []byte {
		common := slices.Clone(input)
		for _, other := range inputs {
			for i := range other {
				common[i] &= other[i]
			}
		}
		news := 0
		for member := n - 1; member >= 0; member-- {
			if inputs[member] == nil && common[flagBytes+member/8]&(1<<(member%8)) == 0 {
				news = member + 1
			}
		}
		return binary.LittleEndian.AppendUint32(common[:flagBytes], uint32(news))
	}
	decision, err := c.decide(&agreement{call: "Agree", input: input, proposalSize: flagBytes + 4, propose: propose})
	if err != nil {
		return 0, err
	}
	if news := int(binary.LittleEndian.Uint32(decision[flagBytes:])); news != 0 {
		err = c.deathOf("Agree", news-1)
	}
	return binary.LittleEndian.Uint32(decision), err
}

// Agree is AgreeBits of one bit.
func (c *Comm) Agree(ok bool) (bool, error) {
	var vote uint32
	if ok {
		vote = 1
	}
	outcome, err := c.AgreeBits(vote)
	return outcome == 1, err
}

// deathOf reports a death that another member has seen. It waits for the news to come here too, so that Failed lists it.
func (c *Comm) deathOf(call string, member int) error {
	// No message has this tag and source: the receive ends when the member is known to be gone.
	r := c.expectation(call, engine.Recovery, member, 0, nil)
	r.Source = c.members.size()
	err := c.engine.Recv(c.ctx, &r, &engine.Status{})
	return c.fail(call, err)
}

// Shrink makes a communicator of the living members.
func (c *Comm) Shrink() (*Comm, error) {
	const (
		call  = "Shrink"
		entry = 9 // a mark that the member lives, then its context id
	)
	own := c.engine.NewContext()
	size := entry * c.members.size()
	build := func(table []byte) (*Comm, error) {
		if table[entry*c.self()] == 0 {
			return nil, c.fail(call, mpierr.New(mpierr.ProcFailed, "the other ranks have lost this one"))
		}
		living := func(start, end int) (members []int) {
			for member := start; member < end; member++ {
				if table[entry*member] != 0 {
					members = append(members, member)
				}
			}
			return members
		}
		made := c.subset(call, own, living, func(member int) uint64 { return binary.LittleEndian.Uint64(table[entry*member+1:]) })
		if made == nil {
			return nil, c.fail(call, mpierr.New(mpierr.ProcFailed, "no rank of the remote group is left"))
		}
		return made, nil
	}
	table, err := c.decide(&agreement{
		call: call, input: binary.LittleEndian.AppendUint64([]byte{1}, own.ID()), proposalSize: size,
		propose: func(inputs [][]byte) []byte {
			table := make([]byte, size)
			for member, input := range inputs {
				if !c.dead(member) {
					copy(table[entry*member:], input)
				}
			}
			return table
		},
		unclaimed: func(table []byte) {
			if made, err := build(table); err == nil { // the others would wait in it for this rank
				made.revokeAfter(c.fail(call, context.Cause(c.ctx)))
			}
		},
	})
	var made *Comm
	if err == nil {
		made, err = build(table)
	}
	if err != nil {
		own.Free()
	}
	return made, err
}
