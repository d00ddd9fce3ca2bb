package boot

import (
	"bytes"
	"net/netip"
	"slices"
	"testing"
)

var here, elsewhere = bytes.Repeat([]byte{1}, machineSize), bytes.Repeat([]byte{2}, machineSize)

func sampleContact() (Contact, []netip.AddrPort) {
	addrs := []netip.AddrPort{netip.MustParseAddrPort("127.0.0.1:7"), netip.MustParseAddrPort("192.0.2.1:7")}
	addrs = append(addrs, slices.Repeat([]netip.AddrPort{netip.MustParseAddrPort("[2001:db8::1]:7")}, 20)...)
	return newContact(make([]byte, secretSize), here, addrs), addrs
}

func TestContactGivesLoopbackOnlyToItsOwnMachine(t *testing.T) {
	contact, addrs := sampleContact()
	near, _, _ := contact.reach(here)
	far, _, _ := append(contact, 0, 0).reach(elsewhere)
	if len(contact) > MaxContact || !slices.Equal(near, addrs[:1]) || !slices.Equal(far, addrs[1:8]) {
		t.Errorf("%d bytes give %v here and %v elsewhere", len(contact), near, far)
	}
}

func FuzzContact(f *testing.F) {
	contact, _ := sampleContact()
	f.Add([]byte(contact))
	f.Fuzz(func(t *testing.T, contact []byte) {
		if addrs, secret, err := Contact(contact).reach(elsewhere); err == nil && (len(addrs) == 0 || len(secret) != secretSize) {
			t.Errorf("no error, but %v and a secret of %d bytes", addrs, len(secret))
		}
	})
}
