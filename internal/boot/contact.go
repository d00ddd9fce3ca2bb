package boot

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"slices"
)

// Contact is how a rank is reached by those that were not started with it, in a few bytes: the secret that
// it asks for, its machine, its port, and then each of its addresses after its length. Zeros may follow.
type Contact []byte

const (
	// MaxContact is the most that a Contact takes. It keeps the name of a port within MPICH's limit.
	MaxContact = 150
	secretSize = 16
	headerSize = secretSize + machineSize + 2
)

// newContact leaves out the addresses that do not fit. They all have one port.
func newContact(secret, machine []byte, addrs []netip.AddrPort) Contact {
	c := binary.LittleEndian.AppendUint16(slices.Concat(secret, machine), addrs[0].Port())
	for _, a := range addrs {
		if ip := a.Addr().AsSlice(); len(c)+1+len(ip) <= MaxContact {
			c = append(append(c, byte(len(ip))), ip...)
		}
	}
	return c
}

var errOnlyLoopback = errors.New("it listens only on its own host, which has no other address or has been told to use none")

// reach returns the addresses that suit a rank on machine, and the secret.
func (c Contact) reach(machine []byte) (addrs []netip.AddrPort, secret []byte, err error) {
	if len(c) < headerSize {
		return nil, nil, errors.New("it has not said where it listens")
	}
	sameMachine, port := slices.Equal(c[secretSize:][:machineSize], machine), binary.LittleEndian.Uint16(c[headerSize-2:])
	for rest := c[headerSize:]; len(rest) > 0 && int(rest[0]) < len(rest); rest = rest[1+int(rest[0]):] {
		switch ip, ok := netip.AddrFromSlice(rest[1:][:rest[0]]); {
		case !ok:
		case !ip.IsLoopback():
			addrs = append(addrs, netip.AddrPortFrom(ip, port))
		case sameMachine:
			return []netip.AddrPort{netip.AddrPortFrom(ip, port)}, c[:secretSize], nil
		}
	}
	if addrs == nil {
		err = errOnlyLoopback
	}
	return addrs, c[:secretSize], err
}
