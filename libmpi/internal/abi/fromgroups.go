package abi

import (
	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/mpi"
)

// fromGroup makes a communicator that has no parent. Errors go to the handler that it is to have.
func fromGroup(g *group, hints *info, handler *errhandler, create func(*comm.Runtime) (*comm.Comm, error)) (handle, error) {
	if err := handler.suits(kindComm); err != nil {
		return commNull, err
	}
	origin := &communicator{object: object{handle: commNull}, session: g.session}
	origin.handler.Store(handler)
	if g.Size() == 0 {
		return commNull, nil
	}
	made, err := create((*comm.Comm)(world.Comm).Runtime())
	return withHints(hints)(origin.derive((*mpi.Comm)(made), origin.own(err)))
}

func mpiCommCreateFromGroup(g *group, tag string, hints *info, handler *errhandler) (handle, error) {
	return fromGroup(g, hints, handler, func(rt *comm.Runtime) (*comm.Comm, error) {
		return rt.CreateFromGroup(comm.Group(g.Group), tag)
	})
}

func mpiIntercommCreateFromGroups(local *group, leader int, remote handle, remoteLeader int, tag string, hints *info, handler *errhandler) (handle, error) {
	var theirs comm.Group
	if found := groups.find(remote); found != nil { // only the leader needs it
		theirs = comm.Group(found.Group)
	}
	return fromGroup(local, hints, handler, func(rt *comm.Runtime) (*comm.Comm, error) {
		return rt.CreateIntercommFromGroups(comm.Group(local.Group), leader, theirs, remoteLeader, tag)
	})
}
