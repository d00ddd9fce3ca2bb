package reduce

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestFoldInAnyPiecesMatchesOneApply(t *testing.T) {
	subtract := &Kernel{Size: 3, Apply: func(dst, left, right []byte) {
		if len(dst)%3 != 0 {
			t.Errorf("a piece of %d bytes splits an element", len(dst))
		}
		for i := range dst {
			dst[i] = left[i] - right[i]
		}
	}}
	rng, noise := rand.New(rand.NewPCG(1, 1)), rand.NewChaCha8([32]byte{})
	for range 500 {
		n := 3 * (1 + rng.IntN(20))
		mine, theirs, want := make([]byte, n), make([]byte, n), make([]byte, n)
		_, _ = noise.Read(mine)
		_, _ = noise.Read(theirs)
		f := Fold{Kernel: subtract, Total: make([]byte, n), Mine: mine, MineFirst: rng.IntN(2) == 0}
		landing := f.Total
		if f.MineFirst {
			subtract.Apply(want, mine, theirs)
		} else {
			subtract.Apply(want, theirs, mine)
		}
		if rng.IntN(2) == 0 {
			f.Total = mine
		}
		for at := 0; at < n; {
			piece := theirs[at:min(n, at+[]int{3, 6, 9, 4}[rng.IntN(4)])]
			if !f.Offer(at, piece) {
				copy(landing[at:], piece)
			}
			at += len(piece)
		}
		if f.Finish(landing); !bytes.Equal(f.Total, want) {
			t.Fatalf("got %v, want %v", f.Total, want)
		}
	}
}
