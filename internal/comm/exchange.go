package comm

import (
	"encoding/binary"

	"github.com/gompirun/gompi/internal/algorithm"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/reduce"
)

// These are the collectives from which a Call builds communicators. A blocking Call may run several.

// ints is a list of numbers in wire form.
type ints []byte

const intSize = 8

func intsOf(values ...int) ints { return ints(nil).append(values...) }

func (s ints) append(values ...int) ints {
	for _, v := range values {
		s = binary.LittleEndian.AppendUint64(s, uint64(v))
	}
	return s
}

func (s ints) len() int     { return len(s) / intSize }
func (s ints) at(i int) int { return int(binary.LittleEndian.Uint64(s[i*intSize:])) }

func (s ints) values() []int {
	values := make([]int, s.len())
	for i := range values {
		values[i] = s.at(i)
	}
	return values
}

var (
	sumOfWords, _ = reduce.Builtin(reduce.Sum, reduce.Uint64)
	maxOfWords, _ = reduce.Builtin(reduce.Max, reduce.Uint64)
)

func (k *Call) synchronize() error { return k.runOwn(algorithm.Barrier, 0, nil, nil, nil) }

// allreduceWords combines the words of all ranks or, on an intercommunicator, of the other group.
func (k *Call) allreduceWords(kernel *reduce.Kernel, words ...uint64) ([]uint64, error) {
	var data []byte
	for _, word := range words {
		data = binary.LittleEndian.AppendUint64(data, word)
	}
	err := k.runOwn(algorithm.Allreduce, 0, data, data, kernel)
	for i := range words {
		words[i] = binary.LittleEndian.Uint64(data[i*intSize:])
	}
	return words, err
}

// sameEverywhere fails on every rank if they pass different arguments. what names this rank's.
func (k *Call) sameEverywhere(what, arguments string) error {
	hash := hashBytes([]byte(arguments))
	greatest, err := k.allreduceWords(maxOfWords, hash, ^hash)
	if err == nil && greatest[0] != ^greatest[1] {
		return verdict{mpierr.New(mpierr.NotSame, "rank %d passed %s, and another did not", k.rank, what)}
	}
	return err
}

// allgatherInts returns the values of every member of either kind of communicator, in the order of members.
func (k *Call) allgatherInts(values ...int) (ints, error) {
	own := intsOf(values...)
	all := make(ints, len(own)*k.members.size())
	ours, theirs := all[len(own)*k.localBase:][:len(own)*k.size], all[len(own)*k.remoteBase:][:len(own)*k.remoteSize]
	if err := k.runOwn(algorithm.Allgather, 0, own, theirs, nil); err != nil || !k.inter {
		return all, err
	}
	// Each group has the other's values, and gives them back.
	for _, base := range []int{0, max(k.localBase, k.remoteBase)} {
		var err error
		if base != k.localBase {
			err = k.runOwn(algorithm.Bcast, 0, nil, ours, nil)
		} else if k.rank == 0 {
			err = k.runOwn(algorithm.Bcast, algorithm.AtRoot, nil, theirs, nil)
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// bcastBytes broadcasts data whose length only the root knows.
func (k *Call) bcastBytes(data []byte, root int) ([]byte, error) {
	length := intsOf(len(data))
	if err := k.runOwn(algorithm.Bcast, root, nil, length, nil); err != nil {
		return nil, err
	}
	if k.rank != root {
		data = make([]byte, length.at(0))
	}
	return data, k.runOwn(algorithm.Bcast, root, nil, data, nil)
}

// gatherInts joins lists of any lengths at rank 0.
func (k *Call) gatherInts(own ints) (ints, error) {
	var sizes ints
	if k.rank == 0 {
		sizes = make(ints, k.size*intSize)
	}
	if err := k.runOwn(algorithm.Gather, 0, intsOf(len(own)), sizes, nil); err != nil {
		return nil, err
	}
	all := make(ints, layEndToEnd(&k.arguments.RecvBlocks, sizes))
	return all, k.runOwn(algorithm.Gatherv, 0, own, all, nil)
}

// alltoallInts sends lists of any lengths to some ranks, and joins those that come, in order of rank.
func (k *Call) alltoallInts(lists map[int]ints) (ints, error) {
	var out, sizes ints
	for rank := range k.size {
		out, sizes = append(out, lists[rank]...), sizes.append(len(lists[rank]))
	}
	theirSizes := make(ints, len(sizes))
	if err := k.runOwn(algorithm.Alltoall, 0, sizes, theirSizes, nil); err != nil {
		return nil, err
	}
	layEndToEnd(&k.arguments.SendBlocks, sizes)
	in := make(ints, layEndToEnd(&k.arguments.RecvBlocks, theirSizes))
	return in, k.runOwn(algorithm.Alltoallv, 0, out, in, nil)
}

func layEndToEnd(b *algorithm.Blocks, sizes ints) (total int) {
	for i := range sizes.len() {
		b.Sizes, b.Offsets = append(b.Sizes, sizes.at(i)), append(b.Offsets, total)
		total += sizes.at(i)
	}
	return total
}
