package gateway

const (
	// leastPiece keeps a busy stream from trickling out in tiny frames.
	leastPiece = 4 << 10
	// alwaysAllowed is what a peer with nothing waiting may be sent, however much waits for others.
	alwaysAllowed = 1 << 10
)

// A budget bounds what a rank has waiting at its gateway. One peer may have as
// much waiting as is still free, so peers that have stopped leave room for the rest.
type budget struct{ size, used int }

// allow returns how many of want bytes may go to a peer for which some are already waiting.
func (b *budget) allow(want, waiting int) int {
	switch room := (b.size - b.used - waiting) / 2; {
	case room >= min(want, leastPiece):
		return min(want, room)
	case waiting == 0:
		return min(want, alwaysAllowed)
	}
	return 0
}
