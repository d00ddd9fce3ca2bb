package comm

import (
	"encoding/json"
	"slices"

	"github.com/gompirun/gompi/internal/algorithm"
	"github.com/gompirun/gompi/internal/boot"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/wire"
)

// leaders is the meeting of the leaders of two groups, as one of them sees it.
type leaders struct {
	meeting
	other wire.Addr
}

// swap trades data with the other leader.
func (l leaders) swap(ours []byte) ([]byte, error) {
	l.send(l.other, 0, ours)
	_, theirs, err := l.recv(l.other)
	return theirs, err
}

// committed returns l without its context, for leaders who have promised each other to go through with it.
func (l leaders) committed() leaders {
	l.ctx = nil
	return l
}

// CreateIntercomm joins c's group to another, whose leader is remoteLeader of via. Only leaders use via.
func (c *Comm) CreateIntercomm(leader int, via *Comm, remoteLeader, tag int) (*Comm, error) {
	return c.pair(createIntercomm, leader, c.checkVia(leader, via, remoteLeader, tag), func(call string) (leaders, error) {
		return leaders{via.WithContext(c.ctx).meeting(call, forLeaders, tag), via.remote.addr(remoteLeader)}, nil
	})
}

func (c *Comm) checkVia(leader int, via *Comm, remoteLeader, tag int) error {
	switch {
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

// CreateIntercommFromGroups is CreateIntercomm for groups that have no communicators. Only the leader needs remote.
func (rt *Runtime) CreateIntercommFromGroups(local Group, leader int, remote Group, remoteLeader int, tag string) (*Comm, error) {
	c, err := rt.CreateFromGroup(local, "within "+tag)
	if c == nil {
		return nil, err
	}
	defer c.release()
	if c.rank == leader && uint(remoteLeader) >= uint(remote.Size()) {
		err = badRank(mpierr.Rank, remoteLeader, remote.Size())
	}
	return c.pair(createIntercomm, leader, err, func(call string) (leaders, error) {
		return leaders{rt.meeting(c.ctx, call, hashBytes([]byte("between "+tag))), remote.members.addr(remoteLeader)}, nil
	})
}

// pair makes an intercommunicator of c's group and another. invalid is what is wrong with the
// caller's arguments, if anything. Only the leader calls find, and its failure is the whole group's.
func (c *Comm) pair(kind Kind, leader int, invalid error, find func(call string) (leaders, error)) (*Comm, error) {
	k := c.Begin(kind)
	switch {
	case c.inter:
		return nil, k.End(errNeedIntra)
	case uint(leader) >= uint(c.size) && kind == createIntercomm:
		return nil, k.End(badRank(mpierr.Rank, leader, c.size))
	case uint(leader) >= uint(c.size):
		return nil, k.End(badRank(mpierr.Root, leader, c.size))
	case invalid != nil:
		return nil, k.End(invalid)
	}
	call := k.name
	second, key, err := k.meetGroup(leader, find)
	ctx := k.ctx
	if err := k.conclude(err); err != nil {
		return nil, err
	}
	first := c.local
	for _, a := range second.all() {
		if first.contains(a) {
			return nil, c.fail(call, mpierr.New(mpierr.Group, "%v is in both groups", c.engine.Peer(a)))
		}
	}
	if c.rt.public(first.addr(0)).Compare(c.rt.public(second.addr(0))) > 0 {
		first, second = second, first
	}
	own, failure := c.rt.meeting(ctx, call, key).open(join(first, second))
	if failure != nil {
		return nil, c.fail(call, failure)
	}
	return c.derive(call, own, first, second), nil
}

// meetGroup returns the other group, and the key of the meeting of both.
func (k *Call) meetGroup(leader int, find func(call string) (leaders, error)) (*roster, uint64, error) {
	k.stamp = k.stamp.withRoot(leader)
	if err := k.synchronize(); err != nil { // which shows whether all name the same leader
		return nil, 0, err
	}
	var both leaders
	var theirs introduction
	encoded, err := k.fromLeader(leader, func() (_ []byte, err error) {
		if both, err = find(k.name); err != nil {
			return nil, err
		}
		k.ctx = both.ctx
		return both.swapIntroductions(k.rt.introduce(k.local))
	})
	if err == nil {
		err = json.Unmarshal(encoded, &theirs)
	}
	if err != nil {
		return nil, 0, err
	}
	group := k.rt.learnGroup(theirs)
	if k.rt.spansLaunches(k.local, group) {
		err = k.swapContacts(leader, both, group)
	}
	return group, theirs.Key, err
}

// swapIntroductions returns the other group's, with the whole key.
func (l leaders) swapIntroductions(ours introduction) ([]byte, error) {
	encoded, err := json.Marshal(ours)
	if err == nil {
		encoded, err = l.swap(encoded)
	}
	var theirs introduction
	if err == nil {
		err = json.Unmarshal(encoded, &theirs)
	}
	if err != nil {
		return nil, err
	}
	theirs.Key ^= ours.Key
	return json.Marshal(theirs)
}

// swapContacts lets each rank of either group reach each of the other.
func (k *Call) swapContacts(leader int, both leaders, group *roster) error {
	contact, err := k.rt.rank.Contact()
	if err != nil {
		return err
	}
	own, ours := make([]byte, boot.MaxContact), []byte(nil)
	if copy(own, contact); k.rank == leader {
		ours = make([]byte, k.size*len(own))
	}
	if err := k.runOwn(algorithm.Gather, leader, own, ours, nil); err != nil {
		return err
	}
	theirs, err := k.fromLeader(leader, func() ([]byte, error) { return both.swap(ours) })
	if err == nil && len(theirs) != group.size()*len(own) {
		err = verdict{mpierr.New(mpierr.Other, "the other group's contacts have another form: build both programs with one release of gompi")}
	}
	for rank := 0; err == nil && rank < group.size(); rank++ {
		err = k.rt.rank.Introduce(group.addr(rank), theirs[rank*len(own):][:len(own)])
	}
	return err
}

// fromLeader gives every rank the result of work, which only the leader does. Its failure is a verdict.
func (k *Call) fromLeader(leader int, work func() ([]byte, error)) (result []byte, err error) {
	var failure error
	var class mpierr.Class
	if k.rank == leader {
		if result, failure = work(); failure != nil {
			e := classify(failure)
			class, result = e.Class, []byte(mpierr.Detail(e))
		}
	}
	if result, err = k.bcastBytes(slices.Insert(result, 0, byte(class)), leader); err != nil {
		return nil, err
	}
	if failure == nil && result[0] != 0 {
		failure = mpierr.New(mpierr.Class(result[0]), "%s", result[1:])
	}
	if failure != nil {
		return nil, verdict{failure}
	}
	return result[1:], nil
}
