package agreement

import (
	"encoding/binary"
	"errors"
	"math"
)

// A Vote is one member's input, or the merge of several. A decision is the merge of all living members' votes.
type Vote struct {
	Purposes     uint8  // or: a bit for each kind of call, which shows whether all made the same
	Flags        uint32 // and
	Gone         Set    // union: it includes every member whose vote is missing
	Acknowledged Set    // intersection
}

func (v Vote) merge(other Vote) Vote {
	return Vote{v.Purposes | other.Purposes, v.Flags & other.Flags, v.Gone.union(other.Gone), v.Acknowledged.intersection(other.Acknowledged)}
}

type kind uint8

const (
	greeting kind = iota // to a child, only so that one that has left the job says so
	report               // to the parent
	proposal             // to the children
	commit
)

// A Message goes between two members of one agreement.
type Message struct {
	id   uint64
	kind kind
	from int
	// A ballot is one more than the root that proposed. It is that of a proposal, or in
	// a report that which the sender's whole subtree holds, or 0.
	ballot int
	// hasProposal shows that every living member has begun the agreement.
	hasProposal bool
	vote        Vote
}

// Append appends m's encoding to b.
func (m Message) Append(b []byte) []byte {
	b = binary.LittleEndian.AppendUint64(b, m.id)
	b = binary.LittleEndian.AppendUint32(b, m.vote.Flags)
	b = append(b, byte(m.kind), m.vote.Purposes, 0)
	if m.hasProposal {
		b[len(b)-1] = 1
	}
	b = binary.AppendUvarint(binary.AppendUvarint(b, uint64(m.from)), uint64(m.ballot))
	for _, set := range []Set{m.vote.Gone, m.vote.Acknowledged} {
		b = binary.AppendUvarint(b, uint64(len(set)))
		previous := -1
		for _, member := range set {
			b, previous = binary.AppendUvarint(b, uint64(member-previous-1)), member
		}
	}
	return b
}

var errMalformed = errors.New("a message of an agreement is malformed")

// Parse is the reverse of Append.
func Parse(b []byte) (Message, error) {
	const fixed = 15
	if len(b) < fixed || kind(b[12]) > commit {
		return Message{}, errMalformed
	}
	m := Message{id: binary.LittleEndian.Uint64(b), kind: kind(b[12]), hasProposal: b[14] != 0}
	m.vote.Flags, m.vote.Purposes = binary.LittleEndian.Uint32(b[8:]), b[13]
	rest, valid := b[fixed:], true
	next := func() int {
		n, size := binary.Uvarint(rest)
		if valid = valid && size > 0 && n <= math.MaxInt32; !valid {
			return 0
		}
		rest = rest[size:]
		return int(n)
	}
	m.from, m.ballot = next(), next()
	for _, set := range []*Set{&m.vote.Gone, &m.vote.Acknowledged} {
		for count, member := next(), -1; count > 0 && valid; count-- {
			member += 1 + next()
			*set = append(*set, member)
		}
	}
	if !valid || len(rest) > 0 {
		return Message{}, errMalformed
	}
	return m, nil
}

// Greeting returns a message that its receiver ignores. It makes a rank that has left the job say so.
func Greeting() Message { return Message{kind: greeting} }
