package shm

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/gompirun/gompi/internal/wire"
)

// Writes of any size and alignment come out whole, and never jam.
func TestRingCarriesItsStream(t *testing.T) {
	receiver, senders := startSenders(t, 1)
	sender, w := senders[0], senders[0].writer
	rng, stream := rand.New(rand.NewPCG(5, 6)), make([]byte, 8<<20)
	must(rand.NewChaCha8([32]byte{}).Read(stream))
	for unwritten, unread := stream, stream; len(unread) > 0; {
		for range 1 + rng.IntN(2*slotCount) {
			frame := unwritten[:min(len(unwritten), 1+rng.IntN(1<<rng.IntN(17)))]
			head := frame[:min(len(frame), []int{0, 13, wire.HeaderSize}[rng.IntN(3)])]
			if len(frame) > 0 {
				unwritten = unwritten[must(w.Write(head, frame[len(head):])):]
			}
		}
		var ok bool
		if unread, ok = bytes.CutPrefix(unread, receiver.readAll(sender)); !ok || len(unread) != len(unwritten) {
			t.Fatalf("wrong or missing bytes at %d", len(stream)-len(unread))
		}
		if w.slots != nil && !w.hasRoom(pieceSize) {
			t.Fatal("an empty ring has no room")
		}
	}
	if w.slots == nil {
		t.Error("the stream never moved to a ring")
	}
}
