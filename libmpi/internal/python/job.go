package python

import (
	"maps"
	"slices"

	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/libmpi/internal/abi"
	"github.com/gompirun/gompi/mpi"
)

type byComm struct{ Comm int }

// job returns this rank's place, and the names of the ports that it is on.
func job(struct{}) (any, error) {
	w, err := abi.World()
	if err != nil {
		return nil, err
	}
	named := (*comm.Comm)(w.Comm).Runtime().Boot().Job.Ports
	names := slices.Compact(append([]string{"all"}, slices.Sorted(maps.Keys(named))...))
	return map[string]any{"place": w.Place(), "ports": slices.DeleteFunc(names, func(name string) bool {
		_, err := w.Port(name)
		return err != nil
	})}, nil
}

func places(r byComm) (any, error) {
	c, err := abi.Comm(r.Comm)
	if err != nil {
		return nil, invalid{err}
	}
	return c.Group().Places(), nil
}

func wanBytes(struct{}) (any, error) {
	w, err := abi.World()
	if err != nil {
		return nil, err
	}
	return w.WANBytes(), nil
}

func beginSpan(r struct{ Name, Detail string }) (any, error) {
	w, err := abi.World()
	if err != nil {
		return nil, err
	}
	return keep(w.Span(r.Name, r.Detail)), nil
}

func endSpan(r byID) (any, error) {
	span, err := find[mpi.Span](r.ID)
	if err != nil {
		return nil, err
	}
	span.End()
	return free(r)
}

// idle returns a view of a communicator whose receives may wait for hours, as a notebook's ranks do for a cell.
func idle(r byComm) (any, error) {
	c, err := abi.Comm(r.Comm)
	if err != nil {
		return nil, err
	}
	abi.Reclaim(r.Comm)
	return abi.Lend(c.Idle()), nil
}

// revokeAll frees a cell that is blocked in a call.
func revokeAll(r struct{ Except int }) (any, error) {
	return nil, abi.ReplaceComms(r.Except, func(c *mpi.Comm) (*mpi.Comm, error) {
		c.Revoke()
		return c, nil
	})
}

// renewAll makes the communicators usable again after a cell that some ranks did not finish.
func renewAll(r struct {
	Except int
	Number uint64
}) (any, error) {
	return nil, abi.ReplaceComms(r.Except, func(c *mpi.Comm) (*mpi.Comm, error) {
		next, err := (*comm.Comm)(c).Successor(r.Number)
		return (*mpi.Comm)(next), err
	})
}
