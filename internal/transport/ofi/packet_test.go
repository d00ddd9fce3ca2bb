package ofi

import (
	"bytes"
	"testing"

	"github.com/gompirun/gompi/internal/wire"
)

func FuzzParsePacket(f *testing.F) {
	f.Add([]byte("short"))
	f.Add([]byte("from....proof...body"))
	f.Fuzz(func(t *testing.T, packet []byte) {
		h, body, ok := parsePacket(packet)
		if ok != (len(packet) >= headerSize) {
			t.Fatalf("%d bytes: ok is %v", len(packet), ok)
		}
		again := make([]byte, headerSize)
		if h.put(again); ok && !bytes.Equal(append(again, body...), packet) {
			t.Fatalf("%x became %+v and %x", packet, h, body)
		}
	})
}

func TestProofHoldsForOneDirectionOfOnePair(t *testing.T) {
	a, b, c, secret := wire.Addr{}, wire.Addr{Rank: 1}, wire.Addr{Rank: 2}, []byte("secret")
	for _, other := range []uint64{proof(secret, b, a), proof(secret, a, c), proof([]byte("other"), a, b)} {
		if other == proof(secret, a, b) {
			t.Error("two proofs are the same")
		}
	}
}
