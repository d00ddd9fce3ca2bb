// Package graph is the dependency graph that the fault tests run. Its result
// changes if any task's is lost, repeated or given to the wrong future.
package graph

import (
	"math/rand/v2"
	"sync/atomic"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/tasks"
)

// Node is the argument of a task. Those that other tasks submit have negative numbers.
type Node struct {
	Number int
	Inputs []tasks.Future[uint64]
}

const (
	nestEvery = 25
	wideEvery = 97
	children  = 2
)

var observer atomic.Pointer[func(*tasks.Task, Node)]

// Observe has every task call f on its first rank as it starts.
func Observe(f func(*tasks.Task, Node)) { observer.Store(&f) }

var node *tasks.Func[Node, uint64]

func init() { node = tasks.Register("node", run) }

var fold = tasks.Register("fold", func(_ *tasks.Task, values []uint64) (total uint64, _ error) {
	for _, v := range values {
		total += v
	}
	return total, nil
})

func run(t *tasks.Task, n Node) (value uint64, err error) {
	if t.Comm().Rank() == 0 {
		if observe := observer.Load(); observe != nil {
			(*observe)(t, n)
		}
		inputs := n.Inputs
		for _, child := range childrenOf(n.Number) {
			inputs = append(inputs, node.Submit(t, Node{Number: child}))
		}
		values, err := tasks.GetAll(inputs)
		if err != nil {
			return 0, err
		}
		value = mix(n.Number, values)
	}
	return mpi.AllreduceValue(t.Comm(), value, mpi.Sum)
}

func mix(number int, values []uint64) uint64 {
	value := rand.NewPCG(uint64(number), 0).Uint64()
	for _, v := range values {
		value = rand.NewPCG(value, v).Uint64()
	}
	return value
}

func inputsOf(number int) (inputs []int) {
	const gap = 200 // leaves that many tasks free to run at once
	random := rand.New(rand.NewPCG(uint64(number), 1))
	for number > gap && len(inputs) < number%4 {
		inputs = append(inputs, max(0, number-gap-random.IntN(gap)))
	}
	return inputs
}

func childrenOf(number int) (numbers []int) {
	for number > 0 && number%nestEvery == 0 && len(numbers) < children {
		numbers = append(numbers, -number-len(numbers))
	}
	return numbers
}

// Submit submits size tasks, of which a few submit others and a few take up to widest ranks.
func Submit(t *tasks.Task, size, widest int) tasks.Future[uint64] {
	futures := make([]tasks.Future[uint64], size)
	for number := range futures {
		n, width := Node{Number: number}, 1
		for _, input := range inputsOf(number) {
			n.Inputs = append(n.Inputs, futures[input])
		}
		if number%wideEvery == 0 {
			width += number / wideEvery % widest
		}
		futures[number] = node.Submit(t, n, tasks.Ranks(width))
	}
	return tasks.Reduce(t, fold, futures)
}

// Expected works out Submit's result without a pool.
func Expected(size int) (total uint64) {
	results := make([]uint64, size)
	for number := range results {
		var values []uint64
		for _, input := range inputsOf(number) {
			values = append(values, results[input])
		}
		for _, child := range childrenOf(number) {
			values = append(values, mix(child, nil))
		}
		results[number] = mix(number, values)
		total += results[number]
	}
	return total
}
