package train

import (
	"fmt"
	"math/rand/v2"
)

// Sampler shuffles a data set anew in each epoch, cuts it into global batches, and
// shares each among the ranks. An epoch has every sample exactly once: nothing is
// padded or dropped, and all ranks take the same number of steps. A global batch depends
// only on the seed and the step, so the number of ranks may change at any step.
// A Sampler is for one goroutine at a time.
type Sampler struct {
	samples, batch int
	seed           uint64
	epoch          int
	order          []int
}

// NewSampler returns a sampler of the numbers from 0 to samples-1, in global batches of the given size.
func NewSampler(samples, batch int, seed uint64) (*Sampler, error) {
	if samples < 1 || batch < 1 {
		return nil, fmt.Errorf("train: cannot draw batches of %d from %d samples", batch, samples)
	}
	return &Sampler{samples: samples, batch: min(batch, samples), seed: seed}, nil
}

// StepsPerEpoch returns the number of batches in an epoch. The last may be smaller.
func (s *Sampler) StepsPerEpoch() int { return (s.samples + s.batch - 1) / s.batch }

// Batch returns one rank's samples for a step, counted from 0 through all epochs.
// The ranks' shares differ by at most one sample, and may be empty. Do not change the slice.
func (s *Sampler) Batch(step, rank, ranks int) []int {
	if step < 0 || rank < 0 || rank >= ranks {
		panic(fmt.Sprintf("train: Batch of step %d for rank %d of %d", step, rank, ranks))
	}
	epoch, start := step/s.StepsPerEpoch(), step%s.StepsPerEpoch()*s.batch
	if s.order == nil || epoch != s.epoch {
		s.epoch, s.order = epoch, rand.New(rand.NewPCG(s.seed, uint64(epoch))).Perm(s.samples)
	}
	global := s.order[start:min(start+s.batch, s.samples)]
	from, to := len(global)*rank/ranks, len(global)*(rank+1)/ranks
	return global[from:to:to]
}
