package comm

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"slices"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/wire"
)

// introduction presents one group of a new intercommunicator to the other.
type introduction struct {
	Addrs    []wire.Addr
	IDs      []uint64
	Optional []control.Facet // which the other group may not have met
}

// CreateIntercomm joins c's group to another, whose leader is remoteLeader of via. Only leaders use via.
func (c *Comm) CreateIntercomm(leader int, via *Comm, remoteLeader, tag int) (*Comm, error) {
	return c.construct(createIntercomm, func(k *Call, own *engine.Context) (*Comm, error) {
		if err := c.checkLeaders(leader, via, remoteLeader, tag); err != nil {
			return nil, err
		}
		k.stamp = k.stamp.withRoot(leader)
		votes, err := k.vote(own, 0, 0)
		if err != nil {
			return nil, err
		}
		ours := c.introduce(votes)
		var encoded []byte
		if c.rank == leader {
			leaders := meeting{c: via.WithContext(c.ctx), call: k.name, purpose: forLeaders, tag: tag}
			if encoded, err = leaders.trade(via.remoteBase+remoteLeader, ours); err != nil {
				return nil, err
			}
		}
		if encoded, err = k.bcastBytes(encoded, leader); err != nil {
			return nil, err
		}
		var theirs introduction
		if err := json.Unmarshal(encoded, &theirs); err != nil {
			return nil, err
		}
		return c.meet(own, ours, theirs)
	})
}

func (c *Comm) checkLeaders(leader int, via *Comm, remoteLeader, tag int) error {
	switch {
	case c.inter:
		return errNeedIntra
	case uint(leader) >= uint(c.size):
		return badRank(mpierr.Rank, leader, c.size)
	case c.rank != leader:
		return nil
	case via == nil || via.freed.Load():
		return mpierr.New(mpierr.Comm, "the leader needs a communicator that reaches the other leader")
	case uint(remoteLeader) >= uint(via.remoteSize):
		return badRank(mpierr.Rank, remoteLeader, via.remoteSize)
	case c.local.contains(via.remote.addrs[remoteLeader]):
		return mpierr.New(mpierr.Rank, "the remote leader, %d, is in the leader's own group", remoteLeader)
	case uint(tag) > MaxTag:
		return badTag(tag)
	}
	return nil
}

func (c *Comm) introduce(votes ballots) introduction {
	intro := introduction{Addrs: c.local.addrs}
	described := map[*facet]bool{}
	for rank, a := range c.local.addrs {
		intro.IDs = append(intro.IDs, votes.id(rank))
		if f := c.rt.facetOf(a); f.Optional && !described[f] {
			intro.Optional, described[f] = append(intro.Optional, f.Facet), true
		}
	}
	return intro
}

// trade sends ours to the other leader and returns its introduction, still encoded.
func (m meeting) trade(other int, ours introduction) ([]byte, error) {
	encoded, err := json.Marshal(ours)
	if err != nil {
		return nil, err
	}
	m.c.engine.Isend(m.envelope(other, 0, encoded)).Free()
	var got engine.Status
	expected := m.expectation(other, nil)
	matched, err := m.c.engine.Mprobe(m.c.ctx, expected, true, &got)
	if err != nil {
		return nil, err
	}
	expected.Data = make([]byte, got.Sent)
	return expected.Data, m.c.engine.Imrecv(matched, expected).Wait(m.c.ctx, &got)
}

// bcastBytes broadcasts data whose length only the root knows.
func (k *Call) bcastBytes(data []byte, root int) ([]byte, error) {
	length := binary.LittleEndian.AppendUint64(nil, uint64(len(data)))
	if err := k.runner.Bcast(length, root); err != nil {
		return nil, err
	}
	if k.rank != root {
		data = make([]byte, binary.LittleEndian.Uint64(length))
	}
	return data, k.runner.Bcast(data, root)
}

func (c *Comm) meet(own *engine.Context, ours, theirs introduction) (*Comm, error) {
	if i := slices.IndexFunc(theirs.Addrs, c.local.contains); i >= 0 {
		return nil, mpierr.New(mpierr.Group, "%v is in both groups", c.engine.Peer(theirs.Addrs[i]))
	}
	for _, f := range theirs.Optional {
		c.rt.learn(f)
	}
	const call = "CreateIntercomm"
	remote := &roster{addrs: theirs.Addrs}
	if bytes.Compare(ours.Addrs[0].Append(nil), theirs.Addrs[0].Append(nil)) < 0 {
		return c.derive(call, own, slices.Concat(ours.IDs, theirs.IDs), c.local, remote), nil
	}
	return c.derive(call, own, slices.Concat(theirs.IDs, ours.IDs), remote, c.local), nil
}
