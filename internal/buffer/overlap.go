package buffer

// MayOverlap reports whether two buffers on the host lie so that they could share bytes.
func (d Desc) MayOverlap(other Desc) bool {
	if (d.bits|other.bits)&(onDevice|invalid) != 0 {
		return false
	}
	lo, hi := d.bounds()
	otherLo, otherHi := other.bounds()
	distance := int(uintptr(other.at) - uintptr(d.at))
	return lo < hi && otherLo < otherHi && lo < distance+otherHi && distance+otherLo < hi
}

// Packed describes wire, which holds d's wire form, as a message of the same items.
func (d Desc) Packed(wire []byte) Desc {
	d.bits &^= packed
	return d.At(wire)
}
