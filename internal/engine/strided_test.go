package engine

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/datatype"
	"github.com/gompirun/gompi/internal/reduce"
)

// gapped returns memory for count blocks of 3 bytes in 5, and its description.
func gapped(count int) ([]byte, buffer.Desc) {
	memory := make([]byte, 5*count)
	vector := must(datatype.Vector(count, 3, 5, datatype.Basic(reduce.Uint8)))
	return memory, buffer.Slice(memory).As(1, vector)
}

func TestStridedAtEitherEnd(t *testing.T) {
	onEachTransport(t, 2, Config{}, func(t *testing.T, ranks []*rank) {
		rng := rand.New(rand.NewPCG(1, 1))
		for round := range 40 {
			count := 2 + rng.IntN(1<<rng.IntN(20))
			want, got := pattern(3*count, round), make([]byte, 3*count)
			s, d := ranks[0].to(1, 0, want), ranks[1].from(0, 0, got)
			if round%3 != 0 {
				_, s.Strided = gapped(count)
				s.Strided.UnpackAt(want, 0)
				s.Data = nil
			}
			var memory []byte
			if round%3 != 1 {
				memory, d.Strided = gapped(count)
				d.Data = nil
			}
			sent := ranks[0].Isend(s)
			if round%2 == 0 {
				must(ranks[1].Probe(t.Context(), d, true, &Status{}))
			}
			ranks[1].wait(ranks[1].Irecv(d))
			ranks[0].wait(sent)
			for i := 0; i < len(memory); i += 5 {
				if copy(got[i/5*3:], memory[i:i+3]); memory[i+3]|memory[i+4] != 0 {
					t.Fatalf("round %d wrote to a gap", round)
				}
			}
			if !bytes.Equal(got, want) {
				t.Fatalf("round %d: wrong bytes in %d blocks", round, count)
			}
		}
	})
}
