package train

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/wire"
	"github.com/gompirun/gompi/mpi"
)

// A facet is admitted in three agreements, so that a death at any moment leaves nobody waiting:
//
//  1. The team agrees that every member holds the first rank's proposal, and has heard of the facet.
//  2. At the gate, the required ranks and the facet agree that it holds the proposal too.
//  3. The team agrees again, which tells its optional members how that went.
//
// Each rank builds the larger communicator from the proposal alone, before it votes.

// ErrTooLate is what Run returns on an optional facet that had not joined when the job ended.
var ErrTooLate = errors.New("train: the job ended before this facet could join the training")

// ErrJoining is what Step returns, without taking the step, when a facet is to join. The loop returns it like any other.
var ErrJoining = errors.New("train: a facet is joining: return this error to Run, which calls the loop again")

// linkTime is how long an admission waits for the news of a link that is still being made.
const linkTime = 10 * time.Second

type proposal struct {
	Name    string // of the facet, or empty if none is waiting any more
	First   wire.Addr
	Key     uint64
	Members []comm.Run
}

// admit is collective over c's living ranks. It returns the ranks that train from now on, and the facet that has joined, if any.
func (d *door) admit(c *mpi.Comm) (_ *mpi.Comm, name string, _ error) {
	team, err := c.Shrink()
	if err != nil {
		return c, "", err
	}
	defer release(team)
	var p proposal
	if team.Rank() == 0 {
		p = d.propose(team)
	}
	var grown *mpi.Comm
	var a *arrival
	if p, err = mpi.BcastGob(team, p, 0); err == nil && p.Name != "" {
		grown = d.assemble(p)
		a = d.find(p.First)
	}
	ok, err := agree(team, grown != nil && (d.optional || a != nil))
	if ok && !d.optional {
		ok, err = meetAtGate(a.gate, p)
	}
	if err == nil {
		ok, err = agree(team, ok)
	}
	if a != nil {
		d.settle(a, ok)
	}
	if ok {
		release(c)
		return grown, p.Name, nil
	}
	if team.Rank() == 0 && a != nil && !a.hasLeft() {
		fmt.Fprintf(d.log, "train: facet %s could not join yet, and will be tried again; it needs a link to every facet that trains\n", p.Name)
	}
	release(grown)
	return c, "", err
}

func (d *door) propose(team *mpi.Comm) proposal {
	a := d.waiting()
	if a == nil {
		return proposal{}
	}
	newcomers := a.gate.RemoteGroup()
	return proposal{
		Name: newcomers.Places()[0].FacetName, First: a.first, Key: rand.Uint64(),
		Members: append(comm.Group(team.Group()).Runs(), comm.Group(newcomers).Runs()...),
	}
}

// assemble returns the proposed communicator, or nil if this rank has no link to one of its facets.
// Only through a link would it learn of that facet's loss.
func (d *door) assemble(p proposal) *mpi.Comm {
	const pause = 20 * time.Millisecond
	for range linkTime / pause {
		if d.optional || d.find(p.First) != nil {
			if c, err := d.runtime().Assemble("the ranks that train", p.Key, p.Members); err == nil {
				return (*mpi.Comm)(c)
			}
		}
		time.Sleep(pause)
	}
	return nil
}

// meetAtGate is the required ranks' side of enter.
func meetAtGate(gate *mpi.Comm, p proposal) (bool, error) {
	met, err := gate.Shrink()
	if err != nil {
		return false, unlessDeath(err)
	}
	defer release(met)
	for rank := 0; met.Rank() == 0 && rank < met.RemoteSize(); rank++ {
		_ = mpi.SendGob(met, p, rank, proposalTag) // the agreement allows for a death
	}
	return agree(met, true)
}

// enter waits until this optional facet is admitted, and returns the ranks that train.
func (d *door) enter() (_ *mpi.Comm, err error) {
	if d.ownGate == nil {
		if d.ownGate, err = d.world.NextFacet(d.ctx); err != nil {
			return nil, err
		}
	}
	if d.world.Rank() == 0 {
		fmt.Fprintf(d.log, "train: facet %s waits for the others to let it in between two steps\n", d.world.Place().FacetName)
	}
	ctx, cancel := context.WithCancel(d.ctx)
	defer cancel()
	d.running.Go(func() { d.knock(ctx) })
	for {
		met, err := d.ownGate.Shrink()
		if errors.Is(err, mpi.ErrProcFailed) {
			return nil, ErrTooLate
		} else if err != nil {
			return nil, err
		}
		var grown *mpi.Comm
		if p, _, err := mpi.RecvGob[proposal](met, 0, proposalTag); err == nil {
			grown = d.assemble(p)
		}
		ok, err := agree(met, grown != nil)
		release(met)
		if ok || err != nil {
			return grown, err
		}
		release(grown)
	}
}

// agree is Agree for callers to whom a death is no error, since the outcome holds all the same.
func agree(c *mpi.Comm, vote bool) (bool, error) {
	outcome, err := c.Agree(vote)
	err = unlessDeath(err)
	return outcome && err == nil, err
}

// unlessDeath also passes over a rank that has finalized, as an optional facet's may at any time.
func unlessDeath(err error) error {
	if _, gone := errors.AsType[*engine.PeerError](err); gone || errors.Is(err, mpi.ErrProcFailed) {
		return nil
	}
	return err
}
