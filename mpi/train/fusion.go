package train

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/gompirun/gompi/mpi"
)

// fusion sums gradients in buckets, each of which starts as soon as it is full.
//
// Horovod agrees every cycle on which tensors to fuse, which would cost a round
// trip between facets. Here buckets are fixed, and each has a communicator and a
// tag of its own: ranks may fill them in any order, with no effect on the bits.
type fusion struct {
	team     *team
	params   layout
	flat     []float32
	index    map[string]int
	buckets  []*bucket
	bucketOf []*bucket      // by parameter
	tally    *bucket        // never compressed
	running  sync.WaitGroup // the sums across facets

	mu       sync.Mutex    // guards the rest, and each bucket's missing
	ready    []bool        // by parameter
	started  bool          // some bucket is under way
	requests []mpi.Request // the sums within a facet
	err      error
}

// A tally is what ranks or facets add up beside their gradients or movements.
type tally [2]float32

const (
	weightOf = iota // the samples
	knocking        // 1 from the first rank if a facet waits to join
)

type bucket struct {
	comm             *mpi.Comm // the facet
	across           bool      // the sum covers all facets
	exchange         *exchange
	values           []float32
	tensors, missing int
}

// newFusion is collective. Unless across is set, each facet sums on its own.
func newFusion(m *team, params layout, cfg Config, across bool, residual []float32) (f *fusion, err error) {
	f = &fusion{
		team: m, params: params, flat: make([]float32, params.length()),
		index: map[string]int{}, ready: make([]bool, len(params.tensors)), bucketOf: make([]*bucket, len(params.tensors)),
	}
	newBucket := func(values []float32, c Compression, residual []float32) (b *bucket, err error) {
		b = &bucket{values: values, across: across}
		if across {
			b.exchange = m.newExchange(c, len(values), residual)
		}
		b.comm, err = m.adopt(m.facet.Dup())
		return b, err
	}
	// A backward pass starts with the last tensor, so the buckets do too.
	for end := len(params.tensors); end > 0; {
		start := end - 1
		for start > 0 && 4*(params.starts[end]-params.starts[start-1]) <= cfg.FusionBytes {
			start--
		}
		var ownResidual []float32
		if residual != nil {
			ownResidual = residual[params.starts[start]:params.starts[end]]
		}
		b, err := newBucket(f.flat[params.starts[start]:params.starts[end]], cfg.Compression, ownResidual)
		if err != nil {
			return nil, err
		}
		b.tensors, b.missing = end-start, end-start
		for i := start; i < end; i++ {
			f.index[params.tensors[i].Name], f.bucketOf[i] = i, b
		}
		f.buckets, end = append(f.buckets, b), start
	}
	f.tally, err = newBucket(new(tally)[:], None, nil)
	return f, err
}

func (b *bucket) sumAcross() error {
	values := mpi.Slice(b.values)
	if err := b.comm.Reduce(values, values, mpi.Sum, 0); err != nil {
		return err
	}
	if b.exchange != nil {
		b.exchange.start(b.values)
		if err := b.exchange.finish(b.values); err != nil {
			return err
		}
	}
	return b.comm.Bcast(values, 0)
}

func (f *fusion) start(b *bucket) {
	if !b.across && b.comm.Size() == 1 {
		return
	}
	f.started = true
	if !b.across {
		values := mpi.Slice(b.values)
		f.requests = append(f.requests, b.comm.Iallreduce(values, values, mpi.Sum))
		return
	}
	f.running.Go(func() {
		if err := b.sumAcross(); err != nil {
			f.fail(err)
			f.team.revoke()
		}
	})
}

// wait returns when no sum is under way.
func (f *fusion) wait() error {
	for _, r := range f.requests {
		if _, err := r.Wait(); err != nil {
			f.fail(err)
			f.team.revoke()
		}
	}
	f.requests = f.requests[:0]
	f.running.Wait()
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.err
}

func (f *fusion) fail(err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.err = cmp.Or(f.err, err)
}

// offer takes one gradient, then gives the buckets under way a turn on the processor.
func (f *fusion) offer(name string) {
	f.mu.Lock()
	switch i, known := f.index[name]; {
	case !known:
		f.err = cmp.Or(f.err, fmt.Errorf("train: Ready(%q): no tensor with a gradient has that name", name))
	case f.ready[i]:
		f.err = cmp.Or(f.err, fmt.Errorf("train: Ready(%q) was called twice in one step: call it only once the gradient is final", name))
	default:
		f.take(i)
	}
	started := f.started
	f.mu.Unlock()
	if started {
		f.team.poll()
	}
	if started && f.tally.across {
		runtime.Gosched()
	}
}

func (f *fusion) take(i int) {
	t, b := f.params.tensors[i], f.bucketOf[i]
	part := f.params.part(f.flat, i)
	switch lent, isLent := t.Grad.(*Slice); {
	case isLent && len(*lent) != len(part):
		f.err = cmp.Or(f.err, t.wrap(fmt.Errorf("it has %d values and now %d gradients", len(part), len(*lent))))
	case isLent && b.tensors == 1:
		b.values = *lent
	default:
		f.err = cmp.Or(f.err, t.wrap(t.Grad.Download(part)))
	}
	f.ready[i] = true
	if b.missing--; b.missing == 0 && f.err == nil {
		f.start(b)
	}
}

// finish takes the remaining gradients, waits for the sums and stores the
// averages. It returns the sum of the tallies.
func (f *fusion) finish(own tally) (tally, error) {
	f.mu.Lock()
	for i, ready := range slices.Backward(f.ready) {
		if !ready {
			f.take(i)
		}
	}
	failed := f.err != nil
	if !failed {
		copy(f.tally.values, own[:])
		f.start(f.tally)
	}
	f.mu.Unlock()
	if failed {
		f.team.revoke()
	}
	if err := f.wait(); err != nil {
		return tally{}, err
	}

	total := tally(f.tally.values)
	inverse := 1 / max(total[weightOf], 1)
	for i, t := range f.params.tensors {
		sum := f.params.part(f.flat, i)
		if b := f.bucketOf[i]; b.tensors == 1 {
			sum = b.values
		}
		if host, ok := inHost(t.Grad); ok {
			scale(host, sum, inverse)
			continue
		}
		scale(sum, sum, inverse)
		if err := t.Grad.Upload(sum); err != nil {
			return tally{}, t.wrap(err)
		}
	}
	return total, nil
}

// reset begins the next step.
func (f *fusion) reset() {
	f.mu.Lock()
	defer f.mu.Unlock()
	clear(f.ready)
	f.started = false
	for _, b := range f.buckets {
		b.missing = b.tensors
	}
}

// readiness says which parameters' gradients have been taken in this step.
func (f *fusion) readiness() []bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.ready)
}
