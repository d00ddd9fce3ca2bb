package algorithm

import (
	"math/bits"

	"github.com/gompirun/gompi/internal/board"
)

// Sizes of pieces and windows. They are variables so that tests reach many pieces with little data.
var (
	// cacheSegment is the piece that is reduced while it is still in the second-level cache.
	cacheSegment = 256 << 10
	// An allreduce waits for each piece that it swaps. Through shared memory, pieces that are sent
	// eagerly, and so reduced from the ring, beat longer ones; over TCP, long ones win.
	memorySwap, networkSwap = 32 << 10, 1 << 20
	// linkSegment is the piece that crosses between facets, and linkDepth of them are in
	// flight: 16 MiB, which fills a round trip of 50 ms at 2.5 Gbit/s.
	linkSegment = 256 << 10
	linkDepth   = 64
	// fanWindow is how many ranks one rank has transfers with at once.
	fanWindow = 64
	// On a board, a rank posts up to maxPost bytes in a round, and reduces the operands of up to boardRadix corners.
	maxPost, boardRadix = board.MaxPost, 16
)

const (
	chainDepth = 4  // pieces in flight on each hop of a chain
	farWindows = 16 // windows that an alltoall opens at once across facets, where each wait costs a crossing

	smallReduction  = 16 << 10 // up to here an allreduce costs messages rather than bytes
	mediumReduction = 64 << 10 // and up to here, halving must save bytes to be worth its extra rounds
	smallBlock      = 8 << 10  // likewise for each rank's block of a gather or scatter
	tinyBlock       = 256      // and of an alltoall
	longestOnBoard  = 64 << 10 // of each rank's block
)

// fastest picks among the algorithms whose preconditions hold.
func (c situation) fastest() algorithm {
	if c.crowded && c.suitsStar() {
		return star
	}
	if c.crowded && (c.op == Barrier || c.op == Allreduce) && c.ranks > fanWindow && c.bytes <= smallReduction {
		return tree
	}
	acrossFacets := c.facts&manyFacets != 0
	if acrossFacets {
		switch {
		case c.op == Alltoall && (c.ranks <= fanWindow || c.bytes > smallBlock*c.ranks):
			return pairwise
		case c.allows(byFacets):
			return byFacets
		case c.allows(viaGather):
			return viaGather
		}
	}
	if c.allows(byHosts) && (c.op != Allreduce || !c.fillsRing()) {
		return byHosts
	}
	switch c.op {
	case Barrier:
		return dissemination
	case Bcast, Reduce:
		if c.fillsChain() && !acrossFacets {
			return chain
		}
		return tree
	case Allreduce:
		switch {
		case c.bytes <= smallReduction, !c.halvingSavesBytes() && c.bytes <= min(mediumReduction, c.piece):
			return doubling
		case c.fillsRing() && (c.facts&manyHosts != 0 || c.ranks&(c.ranks-1) != 0):
			return ring
		}
		return halving
	case Scan:
		if c.fillsChain() {
			return chain
		}
		return doubling
	case Gather, Scatter:
		if acrossFacets || c.ranks <= 8 || c.bytes > smallBlock*c.ranks {
			return linear
		}
		return tree
	case Allgather:
		if c.bytes <= smallBlock*c.ranks {
			return bruck
		}
		return ring
	case Alltoall:
		if c.ranks >= 16 && c.bytes <= tinyBlock*c.ranks && !acrossFacets {
			return bruck
		}
		return pairwise
	default:
		if c.ranks > 2 && c.bytes <= max(smallReduction, tinyBlock*c.ranks) { // fewer rounds, for more bytes
			return viaAllreduce
		}
		return pairwise
	}
}

// longestToPost returns the longest block that is worth posting for a single reader. That spares a
// message for each other rank, but the bytes of a long message move faster, in one copy.
func longestToPost(ranks int) int { return min(smallBlock*(ranks-1), longestOnBoard) }

// suitsBoard reports whether a's like on a board is faster than a.
func (c situation) suitsBoard(a algorithm) bool {
	// One rank reading all posts beats a tree only among few. On shared cores, ranks that
	// only send do better with messages, which let them get far ahead in one turn.
	block, oneReadsAll := c.bytes/c.ranks, c.ranks <= boardRadix && !c.crowded
	savesMessages := longestToPost(c.ranks)
	savesCopies := savesMessages
	if c.ranks > 2 { // a post has several readers
		savesCopies = longestOnBoard
	}
	switch c.op {
	case Barrier:
		return true
	case Bcast:
		return c.ranks > 2 || c.bytes <= savesMessages
	case Reduce:
		return a == tree && oneReadsAll && c.bytes <= savesMessages
	case Allreduce:
		return a != ring && a != tree && (c.bytes <= savesMessages || c.ranks > 2 && block <= savesCopies)
	case Gather:
		return oneReadsAll && block <= savesMessages
	case Allgather:
		return block <= savesCopies
	case ReduceScatter:
		return a == pairwise && c.facts&commutative != 0 && block <= savesMessages
	default:
		return block <= savesMessages
	}
}

// boardPiece returns the piece in which a buffer is posted, so that reading it overlaps with posting it.
func boardPiece(bytes int) int { return min(max(bytes/4, smallBlock), maxPost) }

// readsAllOperands reports whether an allreduce on a board is short enough for each rank to reduce all of it.
func readsAllOperands(ranks, bytes int) bool {
	return bytes*min(ranks, boardRadix) <= maxPost
}

// swapSegment returns the bytes for each rank in one piece of a large allreduce.
func (b *builder) swapSegment(t *team) int {
	if t.spread || b.choices.networkOnly {
		return networkSwap
	}
	return memorySwap
}

// halvingSavesBytes compares the bytes that a rank sends: n log p in doubling, and 2n (p-1)/p in halving.
func (c situation) halvingSavesBytes() bool {
	rounds := bits.Len(uint(c.ranks)) - 1
	return rounds<<rounds > 2*(1<<rounds-1)
}

// suitsStar reports whether one rank can serve all the others in less time than they take to switch.
func (c situation) suitsStar() bool {
	return c.allows(star) && c.ranks > 2 && c.ranks <= fanWindow && c.bytes <= tinyBlock
}

// fillsChain reports whether there are enough pieces to keep every hop of a chain busy.
func (c situation) fillsChain() bool { return c.ranks > 2 && c.bytes >= c.ranks*cacheSegment }

// fillsRing reports whether each of a ring's many steps moves enough to be worth a message.
func (c situation) fillsRing() bool { return c.allows(ring) && c.bytes >= c.ranks*(64<<10) }
