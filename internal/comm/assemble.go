package comm

import (
	"context"

	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/wire"
)

// The communicators of this file are made by each member alone, so no death or revocation can hinder them.
// A message that reaches a member before it has made its own is lost. Shrink and Agree are safe at once.

// A Run is ranks of one facet whose numbers are Stride apart.
type Run struct {
	First         wire.Addr
	Count, Stride int
}

// Runs describes g to another rank.
func (g Group) Runs() (runs []Run) {
	for _, r := range g.roster().runs {
		runs = append(runs, Run{r.first, r.count, r.stride})
	}
	return runs
}

// LearnNextFacet waits until another optional facet joins, so that Assemble may name its ranks.
// It is for optional facets, to which NextFacet gives only the required ones.
func (rt *Runtime) LearnNextFacet(ctx context.Context) error {
	description, err := rt.rank.NextFacet(ctx)
	if err == nil {
		rt.learn(description, nil)
	}
	return err
}

// Assemble makes a communicator of the given ranks, among them the caller. All pass the same key, which is new.
func (rt *Runtime) Assemble(name string, key uint64, runs []Run) (*Comm, error) {
	members := new(roster)
	for _, r := range runs {
		if rt.facetOf(r.First) == nil {
			return nil, mpierr.New(mpierr.Group, "the facet of %v has not joined here", r.First)
		}
		members.addRun(r.First, r.Count, r.Stride)
	}
	own, err := rt.openContext(derivedID(key, byAssembly, 0))
	if err != nil {
		return nil, err
	}
	return rt.newComm(name, name, own, members, nil), nil
}

// Successor makes a duplicate of c, which may be revoked. All members pass the same number, which is new for c.
func (c *Comm) Successor(number uint64) (*Comm, error) {
	own, err := c.rt.openContext(derivedID(c.id, byAssembly, number))
	if err != nil {
		return nil, err
	}
	next := c.duplicate("Dup", own)
	next.name, next.predefined = c.name, c.predefined
	return next, nil
}
