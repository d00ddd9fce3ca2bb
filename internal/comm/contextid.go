package comm

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/mpierr"
)

// All members of a communicator use one id for its context. They need not agree on a free one: it is a
// hash of the parent's id and of the call's place in the parent's order, which each member can work out
// alone. The call's own exchange then only has to show that every member has opened the context.

// A lineage says how a context came from its parent.
type lineage uint64

const (
	byCollective lineage = iota
	byAgreement
	byMeeting
	byAssembly
)

func hashOf(words ...uint64) uint64 {
	encoded := make([]byte, 0, 64)
	for _, word := range words {
		encoded = binary.LittleEndian.AppendUint64(encoded, word)
	}
	return hashBytes(encoded)
}

func hashBytes(b []byte) uint64 {
	sum := sha256.Sum256(b)
	return binary.LittleEndian.Uint64(sum[:])
}

// derivedID returns an id that is apart from the well-known ones.
func derivedID(parent uint64, how lineage, number uint64) uint64 {
	const derived = 1 << 59
	return derived | hashOf(parent, uint64(how), number)%derived
}

var errContextTaken = mpierr.New(mpierr.Other, "the new communicator's id belongs to another; call again for a different one")

func (rt *Runtime) openContext(id uint64) (*engine.Context, error) {
	own, ok := rt.rank.Engine.OpenContext(id)
	if !ok {
		return nil, errContextTaken
	}
	return own, nil
}
