package wire

import (
	"encoding/binary"
	"fmt"
)

// Addr names one rank of a job.
type Addr struct {
	Facet       uint16 // position in the job file
	Incarnation uint16 // 0 for a required facet; counts from 1 each time an optional facet joins
	Rank        uint32 // rank within the facet
}

// AddrSize is the length of an encoded Addr.
const AddrSize = 8

// Append appends the encoding of a to b.
func (a Addr) Append(b []byte) []byte {
	b = binary.LittleEndian.AppendUint16(b, a.Facet)
	b = binary.LittleEndian.AppendUint16(b, a.Incarnation)
	return binary.LittleEndian.AppendUint32(b, a.Rank)
}

// ParseAddr decodes the first AddrSize bytes of b.
func ParseAddr(b []byte) Addr {
	return Addr{
		Facet:       binary.LittleEndian.Uint16(b),
		Incarnation: binary.LittleEndian.Uint16(b[2:]),
		Rank:        binary.LittleEndian.Uint32(b[4:]),
	}
}

// SameFacet reports whether a and b belong to one incarnation of one facet.
func (a Addr) SameFacet(b Addr) bool {
	return a.Facet == b.Facet && a.Incarnation == b.Incarnation
}

func (a Addr) String() string { return fmt.Sprintf("rank %d of facet %d", a.Rank, a.Facet) }
