package train

import (
	"fmt"
	"slices"

	"github.com/gompirun/gompi/mpi"
)

// Vector is float32 memory of a fixed length: a [Slice], a gpu.Array[float32],
// or a framework's own storage.
type Vector interface {
	Len() int
	// Download copies the vector to dst, which is as long.
	Download(dst []float32) error
	// Upload copies src, which is as long, to the vector.
	Upload(src []float32) error
}

// Slice is a [Vector] in host memory.
type Slice []float32

// Len returns len(s).
func (s Slice) Len() int { return len(s) }

// Download copies s to dst.
func (s Slice) Download(dst []float32) error { copy(dst, s); return nil }

// Upload copies src to s.
func (s Slice) Upload(src []float32) error { copy(s, src); return nil }

// inHost returns v's own memory, if that is the host's.
func inHost(v Vector) (Slice, bool) {
	if lent, ok := v.(*Slice); ok {
		return *lent, true
	}
	s, ok := v.(Slice)
	return s, ok
}

// read returns v's values: its own memory, or else a copy.
func read(v Vector) ([]float32, error) {
	if s, ok := inHost(v); ok {
		return s, nil
	}
	values := make([]float32, v.Len())
	return values, v.Download(values)
}

// write stores values that came from read.
func write(v Vector, values []float32) error {
	if _, ok := inHost(v); ok {
		return nil
	}
	return v.Upload(values)
}

// Tensor is a named part of a model or of its optimiser.
type Tensor struct {
	Name  string
	Value Vector
	// Grad is a parameter's gradient. It is nil for state such as an optimiser's
	// moments, which is broadcast and checkpointed but never averaged.
	//
	// A *Slice lends its memory from Ready until Step returns, so that a large gradient
	// is summed where it lies. Between steps it may be set to other memory of the same length.
	// As a framework's hooks may call Ready for a pass that leads to no step, the loop may end with it lent.
	Grad Vector
}

// wrap names the tensor in an error from its memory.
func (t Tensor) wrap(err error) error {
	if err != nil {
		return fmt.Errorf("train: tensor %q: %w", t.Name, err)
	}
	return nil
}

// parameters returns those of the tensors that have gradients.
func parameters(tensors []Tensor) []Tensor {
	return slices.DeleteFunc(slices.Clone(tensors), func(t Tensor) bool { return t.Grad == nil })
}

// layout puts tensors end to end in one flat slice.
type layout struct {
	tensors []Tensor
	starts  []int // of each tensor, then the length
}

func layOut(tensors []Tensor) (layout, error) {
	l, seen := layout{tensors, []int{0}}, map[string]bool{}
	for i, t := range tensors {
		switch {
		case t.Name == "":
			return l, fmt.Errorf("train: tensor %d has no name", i)
		case seen[t.Name]:
			return l, fmt.Errorf("train: two tensors are named %q", t.Name)
		case t.Value == nil:
			return l, fmt.Errorf("train: tensor %q has no Value", t.Name)
		case t.Grad != nil && t.Grad.Len() != t.Value.Len():
			return l, fmt.Errorf("train: tensor %q has %d values and %d gradients", t.Name, t.Value.Len(), t.Grad.Len())
		}
		seen[t.Name] = true
		l.starts = append(l.starts, l.length()+t.Value.Len())
	}
	return l, nil
}

func (l layout) length() int { return l.starts[len(l.starts)-1] }

func (l layout) part(flat []float32, i int) []float32 { return flat[l.starts[i]:l.starts[i+1]] }

func (l layout) download(flat []float32) error {
	for i, t := range l.tensors {
		if err := t.Value.Download(l.part(flat, i)); err != nil {
			return t.wrap(err)
		}
	}
	return nil
}

func (l layout) upload(flat []float32) error {
	for i, t := range l.tensors {
		if err := t.Value.Upload(l.part(flat, i)); err != nil {
			return t.wrap(err)
		}
	}
	return nil
}

// Broadcast gives every rank of c the root's values of the tensors, in one
// message. It is collective. [Trainer.Run] does this for its own tensors.
func Broadcast(c *mpi.Comm, root int, tensors ...Tensor) error {
	l, err := layOut(tensors)
	if err != nil {
		return err
	}
	flat := make([]float32, l.length())
	if err := l.download(flat); err != nil {
		return err
	}
	if err := c.Bcast(mpi.Slice(flat), root); err != nil {
		return err
	}
	return l.upload(flat)
}

// Average returns the means of metrics over all ranks' samples, given this rank's
// number of samples and its sum of each metric over them. It is collective.
// If no rank has a sample, the means are NaN.
func Average(c *mpi.Comm, samples int, sums ...float64) ([]float64, error) {
	totals := append([]float64{float64(samples)}, sums...)
	if err := c.Allreduce(mpi.Slice(totals), mpi.Slice(totals), mpi.Sum); err != nil {
		return nil, err
	}
	means := totals[1:]
	for i := range means {
		means[i] /= totals[0]
	}
	return means, nil
}
