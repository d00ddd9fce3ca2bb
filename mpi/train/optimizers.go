package train

import (
	"fmt"
	"io"
	"math"
	"slices"
)

// SGD is stochastic gradient descent, with PyTorch's formulas. Its fields may be set between steps.
// It skips a step in which a gradient is NaN or too large for float32 arithmetic.
//
// It computes in host memory, so each step copies tensors that lie on a GPU.
type SGD struct {
	descent
	Rate        float32
	Momentum    float32
	Nesterov    bool
	WeightDecay float32 // adds this much of each parameter to its gradient
	// Schedule, if set, gives a factor for Rate in each step.
	Schedule func(step int) float32
}

// NewSGD returns an optimiser of those tensors that have gradients, with no momentum.
func NewSGD(tensors []Tensor, rate float32) *SGD {
	return &SGD{descent: newDescent(tensors, "velocity"), Rate: rate}
}

// Update implements [Optimizer].
func (o *SGD) Update(step int) error {
	rate := scheduled(o.Rate, o.Schedule, step)
	overflows := func(largest float32) bool { return !finite(largest * max(rate, 1) * (1 + o.Momentum)) }
	return o.step(step, overflows, func(value, grad []float32, moments []Slice) {
		velocity := moments[0]
		for i, g := range grad {
			g += float32(o.WeightDecay * value[i])
			velocity[i] = float32(o.Momentum*velocity[i]) + g
			move := velocity[i]
			if o.Nesterov {
				move = g + float32(o.Momentum*move)
			}
			value[i] -= float32(rate * move)
		}
	})
}

// Adam is the optimiser of that name, with PyTorch's formulas. It skips steps and copies tensors as [SGD] does.
type Adam struct {
	descent
	Rate         float32
	Beta1, Beta2 float32
	Epsilon      float32
	WeightDecay  float32 // shrinks each parameter by this much times the rate, as in AdamW
	// Schedule, if set, gives a factor for Rate in each step.
	Schedule func(step int) float32
}

// NewAdam returns an optimiser of those tensors that have gradients, with the usual betas, 0.9 and 0.999, and an epsilon of 1e-8.
func NewAdam(tensors []Tensor, rate float32) *Adam {
	return &Adam{descent: newDescent(tensors, "mean", "variance"), Rate: rate, Beta1: 0.9, Beta2: 0.999, Epsilon: 1e-8}
}

// Update implements [Optimizer].
func (o *Adam) Update(step int) error {
	rate, taken := scheduled(o.Rate, o.Schedule, step), float64(o.taken.get()+1)
	stride := rate / float32(1-math.Pow(float64(o.Beta1), taken))
	unbias := float32(1 / math.Sqrt(1-math.Pow(float64(o.Beta2), taken)))
	kept := 1 - float32(rate*o.WeightDecay)
	overflows := func(largest float32) bool { return !finite(largest * largest) }
	return o.step(step, overflows, func(value, grad []float32, moments []Slice) {
		mean, variance := moments[0], moments[1]
		for i, g := range grad {
			mean[i] = float32(o.Beta1*mean[i]) + float32((1-o.Beta1)*g)
			variance[i] = float32(o.Beta2*variance[i]) + float32((1-o.Beta2)*g*g)
			spread := float32(float32(math.Sqrt(float64(variance[i])))*unbias) + o.Epsilon
			value[i] = float32(kept*value[i]) - stride*mean[i]/spread
		}
	})
}

func scheduled(rate float32, schedule func(int) float32, step int) float32 {
	if schedule != nil {
		return rate * schedule(step)
	}
	return rate
}

// descent is what the optimisers share. As in compress.go, products that feed sums are
// converted, so that replicas on different architectures keep the same bits.
type descent struct {
	params         []Tensor
	moments        [][]Slice // by parameter
	state          []Tensor
	taken, skipped counter
	log            io.Writer // nil on ranks that keep quiet
}

const takenName = "optimizer.taken"

func newDescent(tensors []Tensor, moments ...string) descent {
	d := descent{params: parameters(tensors), taken: make(counter, 2), skipped: make(counter, 2)}
	for _, p := range d.params {
		var own []Slice
		for _, moment := range moments {
			own = append(own, make(Slice, p.Grad.Len()))
			d.state = append(d.state, Tensor{Name: p.Name + "." + moment, Value: own[len(own)-1]})
		}
		d.moments = append(d.moments, own)
	}
	d.state = append(d.state, Tensor{Name: takenName, Value: Slice(d.taken)}, Tensor{Name: "optimizer.skipped", Value: Slice(d.skipped)})
	return d
}

// State returns the tensors that the optimiser remembers. [New] adds them to
// the trainer's, unless the optimiser is hidden inside another: then pass them yourself.
func (d *descent) State() []Tensor { return slices.Clone(d.state) }

// Skipped returns how many steps have been skipped, with those before the checkpoint.
func (d *descent) Skipped() int { return d.skipped.get() }

func (d *descent) base() *descent { return d }

// attach returns the tensors with the state, which they may have already.
func (d *descent) attach(tensors []Tensor, log io.Writer, reports bool) []Tensor {
	if reports {
		d.log = log
	}
	if slices.ContainsFunc(tensors, func(t Tensor) bool { return t.Name == takenName }) {
		return tensors
	}
	return append(tensors, d.state...)
}

// step calls update for each parameter, unless the largest magnitude in some gradient overflows.
func (d *descent) step(step int, overflows func(largest float32) bool, update func(value, grad []float32, moments []Slice)) (err error) {
	grads := make([][]float32, len(d.params))
	for i, p := range d.params {
		if grads[i], err = read(p.Grad); err != nil {
			return p.wrap(err)
		}
		if overflows(peak(grads[i])) {
			d.skip(step, p)
			return nil
		}
	}
	for i, p := range d.params {
		value, err := read(p.Value)
		if err != nil {
			return p.wrap(err)
		}
		update(value, grads[i], d.moments[i])
		if err := write(p.Value, value); err != nil {
			return p.wrap(err)
		}
	}
	d.taken.increment()
	return nil
}

// skip reports the first skipped step, the second, the fourth and so on.
func (d *descent) skip(step int, cause Tensor) {
	d.skipped.increment()
	if n := d.skipped.get(); d.log != nil && n&(n-1) == 0 {
		fmt.Fprintf(d.log, "train: skipped step %d, in which the gradient of %q is NaN or overflows (%d so far)\n", step, cause.Name, n)
	}
}

// A counter keeps a count exactly in two float32 digits, so that it can be a tensor.
type counter []float32

const counterBase = 1 << 20

func (c counter) get() int { return int(c[0]) + counterBase*int(c[1]) }

func (c counter) increment() {
	n := c.get() + 1
	c[0], c[1] = float32(n%counterBase), float32(n/counterBase)
}

// ClipNorm is a [Clipper] that scales all gradients alike, so that their joint Euclidean norm is
// at most its value. It leaves them alone if one is not finite, for the optimiser to see.
type ClipNorm float32

// Clip implements [Clipper].
func (limit ClipNorm) Clip(params []Tensor) (err error) {
	if !(limit > 0) {
		return fmt.Errorf("train: the limit of ClipNorm is %v, and must be above 0", limit)
	}
	var squares float64
	grads := make([][]float32, len(params))
	for i, p := range params {
		if grads[i], err = read(p.Grad); err != nil {
			return p.wrap(err)
		}
		for _, g := range grads[i] {
			squares += float64(g) * float64(g) // the product is exact, so fusing changes nothing
		}
	}
	norm := math.Sqrt(squares)
	if !(norm > float64(limit)) || math.IsInf(norm, 0) {
		return nil
	}
	for i, p := range params {
		scale(grads[i], grads[i], float32(float64(limit)/norm))
		if err := write(p.Grad, grads[i]); err != nil {
			return p.wrap(err)
		}
	}
	return nil
}
