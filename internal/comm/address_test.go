package comm

import (
	"bytes"
	"testing"

	"github.com/gompirun/gompi/internal/boot"
	"github.com/gompirun/gompi/internal/wire"
)

func FuzzAddress(f *testing.F) {
	longest := address{1, wire.Addr{Facet: 2, Rank: 3}, 4, bytes.Repeat([]byte{5}, boot.MaxContact)}.String()
	if len(longest) > 255 {
		f.Fatalf("an address may take %d bytes, which MPICH's programs have no room for", len(longest))
	}
	f.Add(longest + "\r\n")
	f.Add("gompi-")
	f.Fuzz(func(t *testing.T, text string) {
		if a, err := parseAddress(text); err == nil {
			if again, err := parseAddress(a.String()); err != nil || again.String() != a.String() {
				t.Errorf("%v comes back as %v (%v)", a, again, err)
			}
		} else if text == longest+"\r\n" {
			t.Error(err)
		}
	})
}
