package comm

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/wire"
)

// An introduction presents one group of a new intercommunicator to the other.
type introduction struct {
	Runs     []introducedRun
	Optional []control.Facet // which the other group may not have met
	Key      uint64          // half the key of the meeting of both groups
}

type introducedRun struct {
	First         wire.Addr
	Count, Stride int
}

func (c *Comm) introduce() introduction {
	intro := introduction{Key: rand.Uint64()}
	described := map[*facet]bool{}
	for _, r := range c.local.runs {
		intro.Runs = append(intro.Runs, introducedRun{r.first, r.count, r.stride})
		if f := c.rt.facetOf(r.first); f.Optional && !described[f] {
			intro.Optional, described[f] = append(intro.Optional, f.Facet), true
		}
	}
	return intro
}

// CreateIntercomm joins c's group to another, whose leader is remoteLeader of via. Only leaders use via.
func (c *Comm) CreateIntercomm(leader int, via *Comm, remoteLeader, tag int) (*Comm, error) {
	k := c.Begin(createIntercomm)
	var theirs introduction
	err := c.checkLeaders(leader, via, remoteLeader, tag)
	if err == nil {
		theirs, err = c.swapIntroductions(k, leader, func() (meeting, wire.Addr) {
			return via.WithContext(c.ctx).meeting(k.name, forLeaders, tag), via.remote.addr(remoteLeader)
		})
	}
	if err := k.End(err); err != nil {
		return nil, err
	}
	return c.joinGroup(theirs)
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
	case c.local.contains(via.remote.addr(remoteLeader)):
		return mpierr.New(mpierr.Rank, "the remote leader, %d, is in the leader's own group", remoteLeader)
	case uint(tag) > MaxTag:
		return badTag(tag)
	}
	return nil
}

// swapIntroductions returns the other group's, with the whole key. Only the leader calls leaders,
// for its meeting with the other leader and that one's address.
func (c *Comm) swapIntroductions(k *Call, leader int, leaders func() (meeting, wire.Addr)) (theirs introduction, err error) {
	k.stamp = k.stamp.withRoot(leader)
	if err := k.synchronize(); err != nil { // which shows whether all name the same leader
		return theirs, err
	}
	var encoded []byte
	if c.rank == leader {
		if encoded, err = c.swapAsLeader(leaders()); err != nil {
			return theirs, err
		}
	}
	if encoded, err = k.bcastBytes(encoded, leader); err != nil {
		return theirs, err
	}
	err = json.Unmarshal(encoded, &theirs)
	return theirs, err
}

func (c *Comm) swapAsLeader(m meeting, other wire.Addr) ([]byte, error) {
	ours := c.introduce()
	encoded, err := json.Marshal(ours)
	if err != nil {
		return nil, err
	}
	m.send(other, 0, encoded)
	if _, encoded, err = m.recv(other); err != nil {
		return nil, err
	}
	var theirs introduction
	if err := json.Unmarshal(encoded, &theirs); err != nil {
		return nil, err
	}
	theirs.Key ^= ours.Key
	return json.Marshal(theirs)
}

// joinGroup makes an intercommunicator of c's group and another.
func (c *Comm) joinGroup(theirs introduction) (*Comm, error) {
	const call = "CreateIntercomm"
	for _, f := range theirs.Optional {
		c.rt.learn(f)
	}
	first, second := c.local, new(roster)
	for _, r := range theirs.Runs {
		second.addRun(r.First, r.Count, r.Stride)
	}
	for _, a := range second.all() {
		if c.local.contains(a) {
			return nil, c.fail(call, mpierr.New(mpierr.Group, "%v is in both groups", c.engine.Peer(a)))
		}
	}
	if bytes.Compare(first.addr(0).Append(nil), second.addr(0).Append(nil)) > 0 {
		first, second = second, first
	}
	own, failure := c.rt.meeting(c.ctx, call, theirs.Key).open(join(first, second))
	if failure != nil {
		return nil, c.fail(call, failure)
	}
	return c.derive(call, own, first, second), nil
}

// CreateIntercommFromGroups is CreateIntercomm for groups that have no communicators. Only the leader needs remote.
func (rt *Runtime) CreateIntercommFromGroups(local Group, leader int, remote Group, remoteLeader int, tag string) (*Comm, error) {
	c, err := rt.CreateFromGroup(local, "within "+tag)
	if c == nil {
		return nil, err
	}
	defer c.release()
	k := c.Begin(createIntercomm)
	var theirs introduction
	switch {
	case uint(leader) >= uint(c.size):
		err = badRank(mpierr.Rank, leader, c.size)
	case c.rank == leader && uint(remoteLeader) >= uint(remote.Size()):
		err = badRank(mpierr.Rank, remoteLeader, remote.Size())
	default:
		theirs, err = c.swapIntroductions(k, leader, func() (meeting, wire.Addr) {
			return rt.meeting(c.ctx, k.name, hashBytes([]byte("between "+tag))), remote.members.addr(remoteLeader)
		})
	}
	if err := k.End(err); err != nil {
		return nil, err
	}
	return c.joinGroup(theirs)
}
