package comm

import (
	"encoding/binary"
	"hash/fnv"

	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/mpierr"
)

// meeting is an exchange among some members of a communicator, in which the
// others have no part. It leaves the order of collectives alone.
type meeting struct {
	c       *Comm
	call    string
	purpose purpose
	tag     int
}

// purpose keeps apart meetings that happen to share a tag.
type purpose int

const (
	forGroup purpose = iota
	forFacets
	forLeaders
)

func (m meeting) envelope(to int, stamp uint64, data []byte) *engine.Send {
	s := m.c.envelope(m.call, engine.GroupCreate, to, m.tag, data)
	s.Source += int(m.purpose) * m.c.members.size()
	s.Stamp = stamp
	return &s
}

func (m meeting) expectation(from int, data []byte) *engine.Recv {
	r := m.c.expectation(m.call, engine.GroupCreate, from, m.tag, data)
	r.Source += int(m.purpose) * m.c.members.size()
	r.Idle = m.c.idle
	return &r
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
	return meeting{c: c, call: call, purpose: forGroup, tag: tag}.found(g.members, nil)
}

// found makes a communicator of one or two groups. Their first rank chairs: it
// collects the context ids and answers with all of them, or with why it could
// not. Everyone else hears from the chair alone, so no death leaves a rank waiting.
func (m meeting) found(first, second *roster) (*Comm, error) {
	c := m.c
	defer c.trace.Call(m.call, c.trace.Begin())
	founders := first
	if second != nil {
		founders = join(first, second)
	}
	own := c.engine.NewContext()
	table := make([]byte, 8*founders.size(), max(8*founders.size(), longestVerdict))
	binary.LittleEndian.PutUint64(table, own.ID())
	attend := m.attend
	if founders.addrs[0] == c.rt.self {
		attend = m.chair
	}
	if err := attend(founders, table); err != nil {
		own.Free()
		e := c.fail(m.call, err)
		e.Tag = m.tag
		if e.Class == mpierr.Other && c.ctx != nil && c.ctx.Err() != nil {
			c.revokeAfter(e) // the others would wait, and half an exchange would spoil the next
		}
		return nil, e
	}
	ids := make([]uint64, founders.size())
	for i := range ids {
		ids[i] = binary.LittleEndian.Uint64(table[8*i:])
	}
	return c.derive(m.call, own, ids, first, second), nil
}

// longestVerdict bounds the text with which a chair reports a failure. The answer's stamp is then its class.
const longestVerdict = 512

func fingerprint(r *roster) uint64 {
	hash := fnv.New64a()
	var encoded []byte
	for _, a := range r.addrs {
		encoded = a.Append(encoded[:0])
		hash.Write(encoded)
	}
	return hash.Sum64()
}

func (m meeting) attend(founders *roster, table []byte) error {
	c := m.c
	chair := c.members.rankOf(founders.addrs[0])
	if err := c.engine.Send(c.ctx, m.envelope(chair, fingerprint(founders), table[:8])); err != nil {
		return err
	}
	var got engine.Status
	err := c.engine.Recv(c.ctx, m.expectation(chair, table[:cap(table)]), &got)
	if err == nil && got.Stamp != 0 {
		return mpierr.New(mpierr.Class(got.Stamp), "%s", table[:got.Bytes])
	}
	return err
}

func (m meeting) chair(founders *roster, table []byte) error {
	c := m.c
	var failure *mpierr.Error
	agreed := fingerprint(founders)
	for i, a := range founders.addrs[1:] {
		var got engine.Status
		err := c.engine.Recv(c.ctx, m.expectation(c.members.rankOf(a), table[8*(i+1):][:8]), &got)
		if err == nil && got.Stamp != agreed {
			err = mpierr.New(mpierr.NotSame, "%v and %v passed different groups", got.Peer, c.peer(c.self()))
		}
		if err != nil && failure == nil {
			failure = c.fail(m.call, err)
		}
	}
	answer, verdict := table, uint64(0)
	if failure != nil {
		answer, verdict = []byte(mpierr.Detail(failure)), uint64(failure.Class)
		answer = answer[:min(len(answer), longestVerdict)]
	}
	// A rank that has died by now shows in the first use of the communicator.
	for _, a := range founders.addrs[1:] {
		c.engine.Isend(m.envelope(c.members.rankOf(a), verdict, answer)).Free()
	}
	if failure != nil {
		return failure
	}
	return nil
}
