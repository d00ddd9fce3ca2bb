package main

import (
	"slices"

	"github.com/gompirun/gompi/mpi/train"
)

const (
	momentum    = 0.9
	weightDecay = 5e-4
	warmUp      = 0.1 // the share of the steps in which the rate rises
)

// sgd is gradient descent with momentum. It knows nothing of other ranks.
type sgd struct {
	machine            machine
	params, velocities []train.Tensor
	peakRate           float64
	steps              int
}

func newSGD(n *network, peakRate float64) *sgd {
	o := &sgd{machine: n.machine, peakRate: peakRate}
	for _, l := range n.layers {
		o.params = append(o.params, l.weights, l.biases)
	}
	for _, p := range o.params {
		o.velocities = append(o.velocities, train.Tensor{Name: p.Name + ".velocity", Value: n.machine.vector(p.Value.Len())})
	}
	return o
}

func (o *sgd) tensors() []train.Tensor { return slices.Concat(o.params, o.velocities) }

// Update takes a step, at a rate that rises in a straight line and then falls in one to zero.
func (o *sgd) Update(step int) error {
	done := (float64(step) + 0.5) / float64(o.steps)
	rate := o.peakRate * min(done/warmUp, (1-done)/(1-warmUp))
	for i, p := range o.params {
		o.machine.descend(p.Value, p.Grad, o.velocities[i].Value, float32(rate))
	}
	return o.machine.Err()
}
