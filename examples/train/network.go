package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas"

	"github.com/gompirun/gompi/mpi/train"
)

var layerSizes = []int{pixels, 256, 128, 100, classes}

// network is a multilayer perceptron with ReLU between layers and a softmax on top.
// Matrices are row-major, with a row for each image of the batch.
type network struct {
	machine machine
	layers  []layer
	batch   int
	input   train.Vector
	ones    train.Vector // a column, which adds or sums over the batch in a product

	hostInput, hostOutput []float32
}

type layer struct {
	in, out         int
	weights, biases train.Tensor
	output, delta   train.Vector // delta is the loss's derivative by the output, before ReLU
}

func newNetwork(m machine, sizes []int, batch int, seed uint64) *network {
	n := &network{
		machine: m, batch: batch, input: m.vector(batch * sizes[0]), ones: m.vector(batch),
		hostInput: make([]float32, batch*sizes[0]), hostOutput: make([]float32, batch*classes),
	}
	m.upload(n.ones, slices.Repeat([]float32{1}, batch))
	random := rand.New(rand.NewPCG(seed, math.MaxUint64))
	for i, out := range sizes[1:] {
		in := sizes[i]
		parameter := func(name string, length int) train.Tensor {
			return train.Tensor{Name: fmt.Sprintf("layer%d.%s", i+1, name), Value: m.vector(length), Grad: m.vector(length)}
		}
		l := layer{in, out, parameter("weights", in*out), parameter("biases", out), m.vector(batch * out), m.vector(batch * out)}
		initial := make([]float32, in*out)
		for j := range initial {
			initial[j] = float32(random.NormFloat64() / math.Sqrt(float64(in)))
		}
		m.upload(l.weights.Value, initial)
		n.layers = append(n.layers, l)
	}
	return n
}

func (n *network) inputOf(layer int) train.Vector {
	if layer == 0 {
		return n.input
	}
	return n.layers[layer-1].output
}

// score sums up the network's answers on some images.
type score struct {
	samples, correct int
	loss             float64
}

func (s *score) add(other score) {
	s.samples, s.correct, s.loss = s.samples+other.samples, s.correct+other.correct, s.loss+other.loss
}

// brightness brings pixels to about zero mean and unit variance.
var brightness = func() (table [256]float32) {
	for i := range table {
		table[i] = float32(i-73) / 90
	}
	return table
}()

// forward classifies a batch, and leaves the last layer's delta for backward.
func (n *network) forward(set images, batch []int) score {
	m, rows := n.machine, len(batch)
	for row, image := range batch {
		input := n.hostInput[row*pixels:][:pixels]
		for i, pixel := range set.pixels[image*pixels:][:pixels] {
			input[i] = brightness[pixel]
		}
	}
	m.upload(n.input, n.hostInput[:rows*pixels])
	for i, l := range n.layers {
		m.gemm(blas.NoTrans, blas.NoTrans, rows, l.out, 1, n.ones, l.biases.Value, 0, l.output)
		m.gemm(blas.NoTrans, blas.NoTrans, rows, l.out, l.in, n.inputOf(i), l.weights.Value, 1, l.output)
		if i < len(n.layers)-1 {
			m.relu(l.output, rows*l.out)
		}
	}

	last, output := n.layers[len(n.layers)-1], n.hostOutput[:rows*classes]
	m.download(output, last.output)
	var s score
	for row, image := range batch {
		s.add(crossEntropy(output[row*classes:][:classes], set.labels[image]))
	}
	m.upload(last.delta, output)
	return s
}

// crossEntropy scores one image's logits, and replaces them by the loss's derivatives.
func crossEntropy(logits []float32, label byte) score {
	top, right := slices.Max(logits), logits[label]
	s := score{samples: 1}
	if slices.Index(logits, top) == int(label) {
		s.correct = 1
	}
	var sum float32
	for i, logit := range logits {
		// The floor keeps the derivatives from being denormal numbers, which are slow.
		logits[i] = float32(math.Exp(float64(max(logit-top, -30))))
		sum += logits[i]
	}
	for i := range logits {
		logits[i] /= sum
	}
	logits[label]--
	s.loss = math.Log(float64(sum)) - float64(right-top)
	return s
}

// backward sums the gradients over the last batch, and announces each as soon as it is final.
func (n *network) backward(rows int, ready func(name string)) {
	m := n.machine
	for i, l := range slices.Backward(n.layers) {
		m.gemm(blas.NoTrans, blas.NoTrans, 1, l.out, rows, n.ones, l.delta, 0, l.biases.Grad)
		ready(l.biases.Name)
		m.gemm(blas.Trans, blas.NoTrans, l.in, l.out, rows, n.inputOf(i), l.delta, 0, l.weights.Grad)
		ready(l.weights.Name)
		if i > 0 {
			below := n.layers[i-1]
			m.gemm(blas.NoTrans, blas.Trans, rows, l.in, l.out, l.delta, l.weights.Value, 0, below.delta)
			m.gate(below.delta, below.output, rows*l.in)
		}
	}
}

func (n *network) evaluate(set images) (total score) {
	all := make([]int, set.len())
	for i := range all {
		all[i] = i
	}
	for batch := range slices.Chunk(all, n.batch) {
		total.add(n.forward(set, batch))
	}
	return total
}
