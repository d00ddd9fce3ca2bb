package mpi

import (
	"context"

	"github.com/gompirun/gompi/internal/comm"
)

// Special ranks, tags and results. None is near -1, so rank-1 at rank 0 is an error.
const (
	AnySource = comm.AnySource // a receive takes a message from any rank
	AnyTag    = comm.AnyTag    // a receive takes a message with any tag
	ProcNull  = comm.ProcNull  // a send to it or a receive from it does nothing, at once
	Root      = comm.Root      // the root passes it in a collective on an intercommunicator
	Undefined = comm.Undefined // no color, rank, index or count
	MaxTag    = comm.MaxTag    // tags run from 0 to MaxTag
)

// Comm is a communicator: a group of ranks, and a space of messages that no other communicator sees.
//
// An intercommunicator has a second, remote group. Destinations, sources and roots are ranks of that group.
type Comm comm.Comm

func (c *Comm) core() *comm.Comm { return (*comm.Comm)(c) }

func newComm(c *comm.Comm, err error) (*Comm, error) { return (*Comm)(c), err }

// Rank returns the caller's number in its group, from 0 to Size()-1.
func (c *Comm) Rank() int { return c.core().Rank() }

// Size returns the number of ranks in the caller's group.
func (c *Comm) Size() int { return c.core().Size() }

// Group returns the caller's group.
func (c *Comm) Group() Group { return Group(c.core().Group()) }

// World returns the runtime that c belongs to.
func (c *Comm) World() *World { return &World{(*Comm)(c.core().Runtime().World())} }

// WithContext returns a view of c whose calls, and whose requests when they are waited
// for or tested, fail rather than wait once ctx has ended. Communicators made from the view have no context.
//
// A receive that has not been matched, or a send that has not begun, is withdrawn
// cleanly. Giving up a transfer under way, or a collective, revokes the communicator.
func (c *Comm) WithContext(ctx context.Context) *Comm { return (*Comm)(c.core().WithContext(ctx)) }

// Idle returns a view of c for a service loop, which may rightly wait for hours.
// Its receives, probes and CreateGroup sleep at once instead of polling, and are
// not reported as stalls. With AnySource they are not failed by a rank's death.
func (c *Comm) Idle() *Comm { return (*Comm)(c.core().Idle()) }

// Dup returns a new communicator with c's groups, neighbours and algorithms. It is collective.
func (c *Comm) Dup() (*Comm, error) { return newComm(c.core().Dup()) }

// Idup starts a Dup. The new communicator may be used once the request has succeeded.
func (c *Comm) Idup() (*Comm, Request) {
	made, r := c.core().Idup()
	return (*Comm)(made), Request(r)
}

// Split returns a communicator of the ranks that pass the same color, ordered
// by key and then by rank. It is collective. A color is not negative, except
// that a rank that passes Undefined gets nil.
func (c *Comm) Split(color, key int) (*Comm, error) { return newComm(c.core().Split(color, key)) }

// SplitByHost is Split with a color for each host of each facet.
func (c *Comm) SplitByHost(key int) (*Comm, error) { return newComm(c.core().SplitBySite(true, key)) }

// SplitByFacet is Split with a color for each facet.
func (c *Comm) SplitByFacet(key int) (*Comm, error) { return newComm(c.core().SplitBySite(false, key)) }

// Create returns a communicator of g, a subset of c's group, or nil to a rank
// outside g. It is collective over c. Ranks may pass different groups if those are disjoint.
func (c *Comm) Create(g Group) (*Comm, error) { return newComm(c.core().Create(g.core())) }

// CreateGroup is Create where only the members of g call, so the other ranks of c
// may be busy or dead. Calls that one rank makes at the same time need different
// tags; those do not clash with the tags of messages.
func (c *Comm) CreateGroup(g Group, tag int) (*Comm, error) {
	return newComm(c.core().CreateGroup(g.core(), tag))
}

// Compare returns Ident for views of one communicator, Congruent if the groups
// are identical, Similar if they differ only in order, and otherwise Unequal.
func (c *Comm) Compare(other *Comm) Similarity { return Similarity(c.core().Compare(other.core())) }

// Free releases c and all views of it, without waiting for other ranks. Pending
// requests still complete. Freeing nil does nothing. The world and the ports cannot be freed.
func (c *Comm) Free() error {
	if c == nil {
		return nil
	}
	return c.core().Free()
}

// IsInter reports whether c is an intercommunicator.
func (c *Comm) IsInter() bool { return c.core().IsInter() }

// RemoteSize returns the size of RemoteGroup.
func (c *Comm) RemoteSize() int { return c.core().RemoteSize() }

// RemoteGroup returns the remote group of an intercommunicator, and otherwise the caller's own.
func (c *Comm) RemoteGroup() Group { return Group(c.core().RemoteGroup()) }

// CreateIntercomm returns an intercommunicator between c's group and a disjoint
// one that makes the same call with the same tag. leader is a rank of c; it meets
// the other group's leader, which is remoteLeader of via. Other ranks may pass a nil via.
func (c *Comm) CreateIntercomm(leader int, via *Comm, remoteLeader, tag int) (*Comm, error) {
	return newComm(c.core().CreateIntercomm(leader, via.core(), remoteLeader, tag))
}

// Merge returns a communicator of both groups of an intercommunicator. It is
// collective. If only one group passes true, its ranks come last.
func (c *Comm) Merge(high bool) (*Comm, error) { return newComm(c.core().Merge(high)) }
