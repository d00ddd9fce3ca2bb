package gateway

import (
	"bytes"
	"testing"

	"github.com/gompirun/gompi/internal/wire"
)

func FuzzHeader(f *testing.F) {
	f.Add(Header{Kind: Credit, Count: MaxCount, Peer: wire.Addr{Facet: 1, Incarnation: 2, Rank: 3}}.Append(nil))
	f.Add(Header{Kind: Data, Count: MaxCount + 1}.Append(nil))
	f.Fuzz(func(t *testing.T, raw []byte) {
		raw = append(raw, make([]byte, HeaderSize)...)[:HeaderSize]
		if h, err := ParseHeader(raw); err == nil && (h.Count > MaxCount || !bytes.Equal(h.Append(nil), raw)) {
			t.Errorf("%x came back as %+v", raw, h)
		}
	})
}
