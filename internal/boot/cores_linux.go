package boot

import (
	"math/big"

	"golang.org/x/sys/unix"
)

func allowedCores() *big.Int {
	var set unix.CPUSet
	if unix.SchedGetaffinity(0, &set) != nil {
		return firstCores()
	}
	words := make([]big.Word, len(set))
	for i, word := range set {
		words[i] = big.Word(word)
	}
	return new(big.Int).SetBits(words)
}
