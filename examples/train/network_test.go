package main

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gompirun/gompi/mpi/train"
)

// referenceLoss is the network's loss by plain loops in float64, which has the digits for a finite difference.
func referenceLoss(n *network, values map[string][]float64, set images, batch []int) (loss float64) {
	for _, image := range batch {
		var x []float64
		for _, pixel := range set.pixels[image*pixels:][:pixels] {
			x = append(x, float64(brightness[pixel]))
		}
		for depth, l := range n.layers {
			y, weights := append([]float64{}, values[l.biases.Name]...), values[l.weights.Name]
			for i, input := range x {
				if depth > 0 {
					input = max(input, 0)
				}
				for j := range y {
					y[j] += input * weights[i*l.out+j]
				}
			}
			x = y
		}
		sum := 0.0
		for _, logit := range x {
			sum += math.Exp(logit)
		}
		loss += math.Log(sum) - x[set.labels[image]]
	}
	return loss
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	set, batch, random := stripes(5, 3), []int{4, 0, 2}, rand.New(rand.NewPCG(1, 1))
	n := newNetwork(processor{}, layerSizes, 4, 1)
	params, values := newSGD(n, 0).params, map[string][]float64{}
	for _, p := range params {
		for i := range p.Value.Len() {
			p.Value.(train.Slice)[i] += float32(0.01 * random.NormFloat64())
			values[p.Name] = append(values[p.Name], float64(p.Value.(train.Slice)[i]))
		}
	}
	if got, want := n.forward(set, batch).loss, referenceLoss(n, values, set, batch); math.Abs(got-want) > 1e-4 {
		t.Fatalf("the loss is %v, want %v", got, want)
	}
	announced := 0
	n.backward(len(batch), func(string) { announced++ })
	if announced != len(params) {
		t.Errorf("%d of %d gradients were announced", announced, len(params))
	}
	for _, p := range params {
		largest := 0.0
		for range 6 {
			const h = 1e-6
			i := random.IntN(p.Value.Len())
			lossAt := func(offset float64) float64 {
				defer func(old float64) { values[p.Name][i] = old }(values[p.Name][i])
				values[p.Name][i] += offset
				return referenceLoss(n, values, set, batch)
			}
			got, want := float64(p.Grad.(train.Slice)[i]), (lossAt(h)-lossAt(-h))/(2*h)
			if largest = max(largest, math.Abs(want)); !(math.Abs(got-want) < 1e-5) {
				t.Errorf("%s[%d]: the gradient is %v, and the finite difference %v", p.Name, i, got, want)
			}
		}
		if largest < 1e-3 {
			t.Errorf("%s: only gradients near zero were checked", p.Name)
		}
	}
}
