package tcp

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestHistoryReturnsExactlyWhatItHasKept(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var (
		h       history
		written []byte
		oldest  int // that no bulk write has displaced
	)
	for range 500 {
		piece := make([]byte, rng.IntN(1<<rng.IntN(18)))
		for i := range piece {
			piece[i] = byte(len(written) + i*7)
		}
		h.add(piece)
		if written = append(written, piece...); len(piece) >= bulkFrom {
			oldest = len(written)
		}
		offset := max(0, len(written)-rng.IntN(1<<rng.IntN(20)))
		got, kept := h.since(uint64(offset))
		if kept != (offset >= max(oldest, len(written)-historySize)) || kept && !bytes.Equal(got, written[offset:]) {
			t.Fatalf("from %d of %d: kept %v, with %d bytes", offset, len(written), kept, len(got))
		}
	}
}
