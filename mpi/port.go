package mpi

import (
	"context"

	"github.com/gompirun/gompi/internal/comm"
)

// Port is a communicator over every rank of some facets, facet by facet. It
// numbers its facets from 0, in the order in which the job file lists them for it.
type Port struct{ *Comm }

// Port returns a port that the job file names, or "all", which has every facet
// that is not optional. It involves no other rank, and each call gives the same communicator.
func (w *World) Port(name string) (*Port, error) {
	c, err := w.runtime().Port(name)
	if err != nil {
		return nil, err
	}
	return &Port{(*Comm)(c)}, nil
}

// Facet returns the number of the caller's facet.
func (p *Port) Facet() int { return p.core().Facet() }

// FacetCount returns the number of facets.
func (p *Port) FacetCount() int { return p.core().FacetCount() }

// FacetSize returns the number of ranks in a facet, or 0 if there is no such facet.
func (p *Port) FacetSize(facet int) int { return p.core().FacetSize(facet) }

// At returns the port's number for a rank of a facet, or Undefined if there is none:
//
//	p.Send(b, p.At(1, 0), tag)
func (p *Port) At(facet, rank int) int { return p.core().At(facet, rank) }

// Intercomm returns a new intercommunicator between the caller's facet and
// another. All ranks of those two facets call it, each naming the other facet.
func (p *Port) Intercomm(facet int) (*Comm, error) { return newComm(p.core().Intercomm(facet)) }

// NextFacet waits until an optional facet joins the job, and returns a new
// intercommunicator to it whose own group is that of port "all". Each call takes
// the next arrival. A facet that leaves and comes back arrives again.
//
// On an optional facet the first call returns the other end at once, and later calls fail with [ErrPort].
//
// NextFacet involves no other rank: a rank that has no use for the intercommunicator need not call it.
func (w *World) NextFacet(ctx context.Context) (*Comm, error) {
	return newComm(w.runtime().NextFacet(ctx))
}

func (w *World) runtime() *comm.Runtime { return w.core().Runtime() }
