package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/tasks"
	"github.com/gompirun/gompi/mpi/tasks/internal/codec"
)

const (
	exchangeTag = 0
	unusedTag   = 1
)

// errFollowed is the error of a rank that stopped because another had failed.
var errFollowed = errors.New("another of its ranks has failed")

// team is the ranks of the task that runs a program. A team of one has no communicators.
type team struct {
	task                 *tasks.Task
	rank, size           int
	localRank, localSize int // on this host

	fragile *mpi.Comm // revoked when a process fails
	steady  *mpi.Comm
}

func newTeam(t *tasks.Task) (m *team, err error) {
	c := t.Comm()
	m = &team{task: t, rank: c.Rank(), size: c.Size()}
	places := c.Group().Places()
	for rank, place := range places {
		if place.Facet != places[0].Facet {
			return nil, fmt.Errorf("no facet has %d ranks for it, and a program cannot span facets: ask for fewer ranks", m.size)
		}
		if place.Host == places[m.rank].Host {
			if m.localSize++; rank < m.rank {
				m.localRank++
			}
		}
	}
	if m.size == 1 {
		return m, nil
	}
	for _, own := range []**mpi.Comm{&m.fragile, &m.steady} {
		dup, err := c.Dup()
		if err != nil {
			m.free()
			return nil, err
		}
		*own = dup.Idle().WithContext(t.Context()) // a process may rightly keep the others waiting for hours
	}
	return m, nil
}

// free revokes nothing: a rank that is left waiting is released by the end of the task's context.
func (m *team) free() {
	for _, c := range []*mpi.Comm{m.fragile, m.steady} {
		if c != nil {
			_ = c.Free() // nothing else frees it
		}
	}
}

// alarm ends the contexts that watch has given out, on all ranks.
func (m *team) alarm() {
	if m.size > 1 {
		m.fragile.Revoke()
	}
}

// watch returns a context that ends with the task's, or when a rank raises the alarm.
func (m *team) watch() (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(m.task.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if m.size > 1 {
			_, _ = m.fragile.WithContext(ctx).Probe(mpi.AnySource, unusedTag) // it can only fail
			cancel(errFollowed)
		}
	}()
	return ctx, func() { cancel(nil); <-done }
}

func send(c *mpi.Comm, message []byte, to int) error {
	return c.Send(mpi.Slice(message), to, exchangeTag)
}

func receive(c *mpi.Comm, from int) ([]byte, error) {
	probed, err := c.Probe(from, exchangeTag)
	if err != nil {
		return nil, err
	}
	message := make([]byte, probed.Bytes)
	_, err = c.Recv(mpi.Slice(message), from, exchangeTag)
	return message, err
}

// exchange is an allgather through rank 0, which unlike a collective may wait without being reported as a stall.
func exchange[T any](m *team, c *mpi.Comm, mine T) ([]T, error) {
	all := []T{mine}
	if m.rank > 0 {
		message, err := codec.Encode(&mine)
		if err == nil {
			err = send(c, message, 0)
		}
		if err == nil {
			message, err = receive(c, 0)
		}
		if all = nil; err == nil {
			err = codec.Decode(message, &all)
		}
		return all, err
	}
	for from := 1; from < m.size; from++ {
		var theirs T
		message, err := receive(c, from)
		if err == nil {
			err = codec.Decode(message, &theirs)
		}
		if all = append(all, theirs); err != nil {
			return nil, err
		}
	}
	message, err := codec.Encode(&all)
	for to := 1; to < m.size && err == nil; to++ {
		err = send(c, message, to)
	}
	return all, err
}

// agree gives every rank an error if any has one: that of the first rank that did not merely follow another.
func (m *team) agree(mine error) error {
	if m.size == 1 {
		return mine
	}
	var text string
	if mine != nil && !errors.Is(mine, errFollowed) {
		text = mine.Error()
	}
	all, err := exchange(m, m.steady, text)
	for rank, text := range all {
		if text != "" && rank == m.rank {
			return fmt.Errorf("its rank %d: %w", rank, mine)
		} else if text != "" {
			return fmt.Errorf("its rank %d: %s", rank, text)
		}
	}
	return cmp.Or(err, mine)
}

// shareDir returns the program's folder, with its inputs. That is rank 0's wherever
// it can be seen, and elsewhere that of the host's first rank.
func (m *team) shareDir(scratch string, inputs map[string]tasks.File) (string, error) {
	own := filepath.Join(scratch, "work")
	var err error
	if m.rank == 0 {
		err = fill(own, inputs)
	}
	dirs, exchanging := exchange(m, m.steady, own)
	if exchanging != nil {
		return "", exchanging
	}
	dir := dirs[0]
	if _, absent := os.Stat(dir); absent != nil && m.rank > 0 {
		places := m.task.Comm().Group().Places()
		dir = dirs[slices.IndexFunc(places, func(p mpi.Place) bool { return p.Host == places[m.rank].Host })]
		if dir == own {
			err = fill(own, inputs)
		}
	}
	return dir, m.agree(err)
}

// fill makes a folder of the inputs, which hold no links that could lead out of it.
func fill(dir string, inputs map[string]tasks.File) error {
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		if err := inputs[name].Save(filepath.Join(dir, name)); err != nil {
			return fmt.Errorf("input %s: %w", name, err)
		}
	}
	return nil
}
