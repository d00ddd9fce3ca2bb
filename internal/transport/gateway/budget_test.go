package gateway

import "testing"

func TestPeersThatHaveStoppedLeaveRoomForTheRest(t *testing.T) {
	const peers = 100
	b := budget{size: 1 << 20}
	for peer := range peers {
		waiting := 0
		for n := b.allow(maxFrame, 0); n > 0; n = b.allow(maxFrame, waiting) {
			waiting, b.used = waiting+n, b.used+n
		}
		if waiting < alwaysAllowed || waiting > b.size/2 || peer == 0 && waiting < b.size/2-leastPiece {
			t.Fatalf("peer %d was sent %d bytes", peer, waiting)
		}
	}
	if b.used > b.size+peers*alwaysAllowed {
		t.Errorf("%d bytes wait at the gateway", b.used)
	}
}
