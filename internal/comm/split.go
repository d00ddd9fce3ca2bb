package comm

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/wire"
)

// Context ids need no agreement: each member registers one of its own and tells the others.

// ballots holds every member's context id, color and key.
type ballots []byte

const ballotSize = 24

func (b ballots) id(member int) uint64 { return binary.LittleEndian.Uint64(b[member*ballotSize:]) }
func (b ballots) color(member int) int {
	return int(binary.LittleEndian.Uint64(b[member*ballotSize+8:]))
}
func (b ballots) key(member int) int {
	return int(binary.LittleEndian.Uint64(b[member*ballotSize+16:]))
}

func (k *Call) vote(own *engine.Context, color, key int) (ballots, error) {
	ballot := make([]byte, 0, ballotSize)
	for _, field := range []uint64{own.ID(), uint64(color), uint64(key)} {
		ballot = binary.LittleEndian.AppendUint64(ballot, field)
	}
	return k.census(ballot)
}

// construct runs a collective that makes a communicator, or nil, around a new context.
func (c *Comm) construct(kind Kind, build func(k *Call, own *engine.Context) (*Comm, error)) (*Comm, error) {
	k := c.Begin(kind)
	own := c.engine.NewContext()
	made, err := build(k, own)
	if err = k.End(err); err != nil || made == nil {
		own.Free()
		return nil, err
	}
	return made, nil
}

// groups returns c's one or two groups in the order of members.
func (s *shared) groups() (first, second *roster) {
	switch {
	case !s.inter:
		return s.local, nil
	case s.localBase == 0:
		return s.local, s.remote
	}
	return s.remote, s.local
}

// subset makes a communicator of the members that pick chooses from each group, or nil if a group ends up empty.
// pick is given the members from start up to end. idOf returns a member's new context id.
func (c *Comm) subset(call string, own *engine.Context, pick func(start, end int) []int, idOf func(member int) uint64) *Comm {
	var ids []uint64
	choose := func(group *roster, start int) *roster {
		members := pick(start, start+group.size())
		ids = slices.Grow(ids, len(members))
		addrs := make([]wire.Addr, len(members))
		for i, member := range members {
			addrs[i], ids = c.members.addrs[member], append(ids, idOf(member))
		}
		if slices.Equal(addrs, group.addrs) {
			return group
		}
		return &roster{addrs: addrs}
	}
	oldFirst, second := c.groups()
	first := choose(oldFirst, 0)
	if second != nil {
		second = choose(second, oldFirst.size())
	}
	if first.size() == 0 || second != nil && second.size() == 0 {
		return nil
	}
	return c.derive(call, own, ids, first, second)
}

func (c *Comm) split(k *Call, own *engine.Context, color, key int) (*Comm, error) {
	if color < 0 && color != Undefined {
		return nil, mpierr.New(mpierr.Arg, "color %d is negative and not Undefined", color)
	}
	votes, err := k.vote(own, color, key)
	if err != nil || color == Undefined {
		return nil, err
	}
	return c.subset(k.name, own, func(start, end int) (members []int) {
		for member := start; member < end; member++ {
			if votes.color(member) == color {
				members = append(members, member)
			}
		}
		slices.SortFunc(members, func(a, b int) int { return cmp.Or(cmp.Compare(votes.key(a), votes.key(b)), a-b) })
		return members
	}, votes.id), nil
}

// Split makes a communicator for each color, ordered by key and then by rank.
func (c *Comm) Split(color, key int) (*Comm, error) {
	return c.construct(split, func(k *Call, own *engine.Context) (*Comm, error) { return c.split(k, own, color, key) })
}

// SplitBySite splits by host, or else by facet.
func (c *Comm) SplitBySite(byHost bool, key int) (*Comm, error) {
	color := 0
	if sites := c.rt.sitesOf(c.members); sites != nil && byHost {
		color = int(sites[c.self()].host)
	} else if sites != nil {
		color = int(sites[c.self()].facet)
	}
	return c.Split(color, key)
}

// Dup makes a communicator of the same groups.
func (c *Comm) Dup() (*Comm, error) {
	return c.construct(dup, func(k *Call, own *engine.Context) (*Comm, error) { return c.split(k, own, 0, 0) })
}

func (s *shared) checkSubgroup(g *roster) error {
	for _, a := range g.addrs {
		if !s.local.contains(a) {
			return mpierr.New(mpierr.Group, "%v is in the group and not in the communicator", s.engine.Peer(a))
		}
	}
	return nil
}

// Create makes a communicator of g. Ranks may pass different groups if those are disjoint.
func (c *Comm) Create(g Group) (*Comm, error) {
	return c.construct(create, func(k *Call, own *engine.Context) (*Comm, error) {
		wanted := g.roster()
		if err := c.checkSubgroup(wanted); err != nil {
			return nil, err
		}
		key, color := wanted.rankOf(c.rt.self), 0
		if key == Undefined {
			color = Undefined
		} else if !c.inter {
			color = c.local.rankOf(wanted.addrs[0])
		}
		made, err := c.split(k, own, color, key)
		if made != nil && made.local.compare(wanted) != Ident {
			return nil, mpierr.New(mpierr.NotSame, "not all members of this rank's group passed the same group")
		}
		return made, err
	})
}

// Merge makes one group of two. The group that passes high goes last.
func (c *Comm) Merge(high bool) (*Comm, error) {
	return c.construct(merge, func(k *Call, own *engine.Context) (*Comm, error) {
		if !c.inter {
			return nil, errNeedInter
		}
		order := 0
		if high {
			order = 1
		}
		votes, err := k.vote(own, order, 0)
		if err != nil {
			return nil, err
		}
		first, second := c.groups()
		ids := make([]uint64, c.members.size())
		for member := range ids {
			ids[member] = votes.id(member)
		}
		if votes.color(0) > votes.color(first.size()) {
			return c.derive(k.name, own, slices.Concat(ids[first.size():], ids[:first.size()]), join(second, first), nil), nil
		}
		return c.derive(k.name, own, ids, c.members, nil), nil
	})
}
