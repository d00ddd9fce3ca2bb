package reduce

// A Fold combines a rank's own operand with another's, which may come in pieces.
// It lets a transport reduce straight from shared memory, with no copy between.
type Fold struct {
	Kernel    *Kernel
	Total     []byte // may be Mine
	Mine      []byte
	MineFirst bool
	Done      int // bytes of Total so far
}

// Offer takes the piece of the other operand at offset if it is the next one and ends with an element.
// A nil Fold takes none.
func (f *Fold) Offer(offset int, piece []byte) bool {
	if f == nil || offset != f.Done || offset+len(piece) != len(f.Total) && len(piece)%f.Kernel.Size != 0 {
		return false
	}
	f.take(piece)
	return true
}

// Finish takes from the other operand all that was not offered and taken.
func (f *Fold) Finish(theirs []byte) {
	if f.Done < len(theirs) {
		f.take(theirs[f.Done:])
	}
}

func (f *Fold) take(piece []byte) {
	start, end := f.Done, f.Done+len(piece)
	f.Done = end
	if f.MineFirst {
		f.Kernel.Apply(f.Total[start:end], f.Mine[start:end], piece)
	} else {
		f.Kernel.Apply(f.Total[start:end], piece, f.Mine[start:end])
	}
}
