package train

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/internal/wire"
	"github.com/gompirun/gompi/mpi"
)

// The tags of messages on a gate.
const (
	knockTag = iota
	proposalTag
)

// door keeps track of the optional facets that arrive. Each shares a gate with the required
// facets: the intercommunicator of NextFacet. Its ranks knock there once they are in Run,
// so that the team never waits for a facet that is still loading its data.
//
// A nil door is that of a trainer which nobody may join.
type door struct {
	world    *mpi.World
	log      io.Writer
	optional bool      // this rank is of an optional facet
	ownGate  *mpi.Comm // if it is

	ctx     context.Context // ends with Run
	running sync.WaitGroup

	mu        sync.Mutex // guards the rest, and the arrivals' fields
	arrivals  []*arrival // that are not yet in the team
	listening bool
}

type arrival struct {
	gate      *mpi.Comm
	first     wire.Addr // of its rank 0
	knocks    int       // how many of its ranks have knocked or died
	refusals  int
	notBefore time.Time
}

// newDoor also returns the ranks that start the training, or nil on an optional facet.
func newDoor(c *mpi.Comm, log io.Writer) (*door, *mpi.Comm, error) {
	w := c.World()
	d := &door{world: w, log: log, optional: w.Place().Optional}
	var all *mpi.Comm
	if !d.optional {
		port, err := w.Port("all")
		if err != nil {
			return nil, nil, err
		}
		all = port.Comm
	}
	if c.Compare(w.Comm) != mpi.Ident && (all == nil || c.Compare(all) != mpi.Ident) {
		return nil, nil, errors.New(`train: with Config.Join, New takes the world or port "all"`)
	}
	return d, all, nil
}

func (d *door) runtime() *comm.Runtime { return (*comm.Comm)(d.world.Comm).Runtime() }

// open watches for arrivals until stop is called.
func (d *door) open() (stop func()) {
	if d == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(context.Background())
	d.ctx, d.listening = ctx, false
	d.running.Go(func() {
		for d.nextArrival() == nil {
		}
	})
	return func() {
		cancel()
		d.running.Wait()
	}
}

func (d *door) nextArrival() error {
	if d.optional {
		return d.runtime().LearnNextFacet(d.ctx)
	}
	gate, err := d.world.NextFacet(d.ctx)
	if err != nil {
		return err
	}
	a := &arrival{gate: gate, first: comm.Group(gate.RemoteGroup()).Runs()[0].First}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.arrivals = append(slices.DeleteFunc(d.arrivals, (*arrival).hasLeft), a)
	if d.listening {
		d.running.Go(func() { d.hearKnocks(a) })
	}
	return nil
}

func (a *arrival) hasLeft() bool { return len(a.gate.Failed()) == a.gate.RemoteSize() }

// listen is for the first rank, which is the one that hears knocks.
func (d *door) listen() {
	if d == nil {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.listening {
		d.listening = true
		for _, a := range d.arrivals {
			d.running.Go(func() { d.hearKnocks(a) })
		}
	}
}

func (d *door) hearKnocks(a *arrival) {
	gate := a.gate.WithContext(d.ctx).Idle()
	for rank := a.knocks; rank < gate.RemoteSize(); rank++ {
		if _, err := gate.Recv(mpi.Slice([]byte{}), rank, knockTag); err != nil && !errors.Is(err, mpi.ErrProcFailed) {
			return
		}
		d.mu.Lock()
		a.knocks++
		d.mu.Unlock()
	}
}

// knock tells the first required rank that this one is ready, and the next if that one dies.
func (d *door) knock(ctx context.Context) {
	for told := -1; ; {
		deaths, first := d.world.Failures(), 0
		for _, dead := range d.ownGate.Failed() {
			if dead == first {
				first++
			}
		}
		if first != told && first < d.ownGate.RemoteSize() {
			told = first
			_ = d.ownGate.WithContext(ctx).Send(mpi.Slice([]byte{}), first, knockTag) // a death brings another round
		}
		select {
		case <-deaths:
		case <-ctx.Done():
			return
		}
	}
}

// waiting returns a facet that is ready to join, or nil.
func (d *door) waiting() *arrival {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, a := range d.arrivals {
		if a.knocks == a.gate.RemoteSize() && time.Now().After(a.notBefore) && !a.hasLeft() {
			return a
		}
	}
	return nil
}

// knocking returns this rank's part of a tally.
func (d *door) knocking() float32 {
	if d != nil && d.waiting() != nil {
		return 1
	}
	return 0
}

func (d *door) find(first wire.Addr) *arrival {
	d.mu.Lock()
	defer d.mu.Unlock()
	if i := slices.IndexFunc(d.arrivals, func(a *arrival) bool { return a.first == first }); i >= 0 {
		return d.arrivals[i]
	}
	return nil
}

// settle forgets a facet that has joined, and puts off one that could not, for longer each time.
func (d *door) settle(a *arrival, joined bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if joined {
		d.arrivals = slices.DeleteFunc(d.arrivals, func(other *arrival) bool { return other == a })
		return
	}
	a.notBefore = time.Now().Add(time.Second << min(2*a.refusals, 10))
	a.refusals++
}
