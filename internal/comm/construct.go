package comm

import (
	"cmp"
	"errors"
	"slices"

	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/mpierr"
)

// A verdict is a failure that every member has found together, so the communicator is unharmed.
type verdict struct{ error }

// conclude is End for a call whose error may be a verdict.
func (k *Call) conclude(err error) error {
	found, ok := errors.AsType[verdict](err)
	if !ok {
		return k.End(err)
	}
	failure := k.fail(k.name, found.error)
	return cmp.Or(k.End(nil), error(failure))
}

func (k *Call) openContext() (*engine.Context, error) {
	return k.rt.openContext(derivedID(k.id, byCollective, k.number))
}

// construct runs a collective that makes a communicator, or nil, around a new context.
// build must hear, at first or second hand, from every member.
func (c *Comm) construct(kind Kind, build func(k *Call, own *engine.Context) (*Comm, error)) (*Comm, error) {
	k := c.Begin(kind)
	own, err := k.openContext()
	if err != nil {
		return nil, k.End(err)
	}
	made, err := build(k, own)
	if err = k.conclude(err); err != nil || made == nil {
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

// subset makes a communicator of what keep leaves of each group, or nil if a group ends up empty.
// keep is given a group and the member that is its rank 0.
func (c *Comm) subset(call string, own *engine.Context, keep func(group *roster, base int) *roster) *Comm {
	oldFirst, second := c.groups()
	first := keep(oldFirst, 0)
	if second != nil {
		second = keep(second, oldFirst.size())
	}
	if first.size() == 0 || second != nil && second.size() == 0 {
		return nil
	}
	return c.derive(call, own, first, second)
}

func (c *Comm) duplicate(call string, own *engine.Context) *Comm {
	first, second := c.groups()
	made := c.derive(call, own, first, second)
	made.topology, made.choices, made.supplied = c.topology, c.choices, c.supplied
	return made
}

// Dup makes a communicator of the same groups, topology and algorithms.
func (c *Comm) Dup() (*Comm, error) {
	return c.construct(dup, func(k *Call, own *engine.Context) (*Comm, error) {
		return c.duplicate(k.name, own), k.synchronize()
	})
}

// Idup starts a Dup. The communicator may be used once the request has succeeded. It is nil only if the request fails.
func (c *Comm) Idup() (made *Comm, r Request) {
	r = c.Start(dup, func(k *Call) error {
		own, err := k.openContext()
		if err != nil {
			return err
		}
		copied := c.duplicate("Dup", own)
		made, k.later.failed = copied, func() { _ = copied.Free() } // an error says that the program has freed it already
		return k.synchronize()
	})
	return made, r
}

func (c *Comm) split(k *Call, own *engine.Context, color, key int) (*Comm, error) {
	if color < 0 && color != Undefined {
		return nil, mpierr.New(mpierr.Arg, "color %d is negative and not Undefined", color)
	}
	choices, err := k.allgatherInts(color, key)
	if err != nil || color == Undefined {
		return nil, err
	}
	return c.subset(k.name, own, func(group *roster, base int) *roster {
		var ranks []int
		for rank := range group.size() {
			if choices.at(2*(base+rank)) == color {
				ranks = append(ranks, rank)
			}
		}
		slices.SortStableFunc(ranks, func(a, b int) int { return cmp.Compare(choices.at(2*(base+a)+1), choices.at(2*(base+b)+1)) })
		return group.pick(ranks)
	}), nil
}

// Split makes a communicator for each color, ordered by key and then by rank.
func (c *Comm) Split(color, key int) (*Comm, error) {
	return c.construct(split, func(k *Call, own *engine.Context) (*Comm, error) { return c.split(k, own, color, key) })
}

// SplitBySite splits by host, or else by facet.
func (c *Comm) SplitBySite(byHost bool, key int) (*Comm, error) {
	facet, host := c.rt.layoutOf(c.members).Place(c.self())
	if !byHost {
		host = 0
	}
	return c.Split(facet*c.members.size()+host, key)
}

// SplitByMemory splits into the ranks that can share memory: by host, unless the rank has been kept off shared memory.
func (c *Comm) SplitByMemory(key int) (*Comm, error) {
	n := c.members.size()
	facet, host := c.rt.layoutOf(c.members).Place(c.self())
	for member, a := range c.members.all() {
		if member != c.self() && c.rt.rank.Memory.Near(a) {
			return c.Split(facet*n+host, key)
		}
	}
	return c.Split(n*n+c.self(), key)
}

func (s *shared) checkSubgroup(g *roster) error {
	if g == s.local {
		return nil
	}
	for _, a := range g.all() {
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
		rank := wanted.rankOf(c.rt.self)
		if c.inter && rank == Undefined {
			return c.split(k, own, Undefined, 0)
		} else if c.inter {
			return c.split(k, own, 0, rank)
		}
		// Each member of a group adds its own mark and takes away the next one's, so whole groups add up to nothing.
		var mark uint64
		if rank != Undefined {
			group := wanted.fingerprint(c.rt)
			mark = hashOf(group, uint64(rank)) - hashOf(group, uint64((rank+1)%wanted.size()))
		}
		switch total, err := k.allreduceWords(sumOfWords, mark); {
		case err != nil:
			return nil, err
		case total[0] != 0:
			return nil, verdict{mpierr.New(mpierr.NotSame, "not all members of some group passed the same group")}
		case rank == Undefined:
			return nil, nil
		}
		return c.derive(k.name, own, wanted, nil), nil
	})
}

// Merge makes one group of two. The group that passes high goes last.
func (c *Comm) Merge(high bool) (*Comm, error) {
	return c.construct(merge, func(k *Call, own *engine.Context) (*Comm, error) {
		if !c.inter {
			return nil, errNeedInter
		}
		var ours uint64
		if high {
			ours = 1
		}
		// Each group gets the other's flag, and then gives it back, so that all go by the same two.
		theirs, err := k.allreduceWords(maxOfWords, ours)
		if err != nil {
			return nil, err
		}
		echo, err := k.allreduceWords(maxOfWords, theirs[0])
		if err != nil {
			return nil, err
		}
		switch cmp.Compare(echo[0], theirs[0]) {
		case -1:
			return c.derive(k.name, own, join(c.local, c.remote), nil), nil
		case 1:
			return c.derive(k.name, own, join(c.remote, c.local), nil), nil
		}
		return c.derive(k.name, own, c.members, nil), nil
	})
}
