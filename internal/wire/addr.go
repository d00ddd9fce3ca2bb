package wire

import (
	"cmp"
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

// foreignFacets is the first facet number that stands for a facet of another job.
const foreignFacets = 1 << 15

// Foreign reports whether a names a rank as Public does.
func (a Addr) Foreign() bool { return a.Facet >= foreignFacets }

// Public returns the name by which other jobs know a rank of the job with this id. It keeps the
// rank's number, and has a hash in place of its facet. A foreign address is public already.
func (a Addr) Public(job uint64) Addr {
	if a.Foreign() {
		return a
	}
	const odd = 0x9e3779b97f4a7c15
	hash := (job ^ uint64(a.Facet)<<16 ^ uint64(a.Incarnation)) * odd
	hash = (hash ^ hash>>32) * odd
	return Addr{Facet: uint16(hash>>48) | foreignFacets, Incarnation: uint16(hash >> 32), Rank: a.Rank}
}

// FacetOf returns the address of rank 0 of a's facet.
func (a Addr) FacetOf() Addr { return Addr{Facet: a.Facet, Incarnation: a.Incarnation} }

// Compare orders addresses.
func (a Addr) Compare(b Addr) int {
	return cmp.Or(cmp.Compare(a.Facet, b.Facet), cmp.Compare(a.Incarnation, b.Incarnation), cmp.Compare(a.Rank, b.Rank))
}

func (a Addr) String() string {
	if a.Foreign() {
		return fmt.Sprintf("rank %d of another job", a.Rank)
	}
	return fmt.Sprintf("rank %d of facet %d", a.Rank, a.Facet)
}
