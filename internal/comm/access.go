package comm

import (
	"encoding/binary"
	"errors"

	"github.com/gompirun/gompi/internal/datatype"
	"github.com/gompirun/gompi/internal/reduce"
)

// accessTag is the tag of messages to a window's server. Replies have the tags above it.
const accessTag = 0

// verb says what an access does. Verbs cross the wire, so new ones go last.
type verb uint8

const (
	flush verb = iota
	lockShared
	lockExclusive
	unlock
	put
	get
	accumulate
	compareAndSwap
)

func (v verb) touchesMemory() bool { return v >= put }

// access is the header of a message to a window's server. The operands follow it, in wire form.
type access struct {
	verb     verb
	op       reduce.Op
	replyTag int // 0: no reply is wanted

	offset, count int
	layout        *datatype.Type
}

const accessHeaderSize = 22

func (a *access) append(b []byte) []byte {
	b = append(b, byte(a.verb), byte(a.op))
	b = binary.LittleEndian.AppendUint32(b, uint32(a.replyTag))
	b = binary.LittleEndian.AppendUint64(b, uint64(a.offset))
	b = binary.LittleEndian.AppendUint64(b, uint64(a.count))
	if a.verb.touchesMemory() {
		b = a.layout.AppendLayout(b)
	}
	return b
}

var errMalformedAccess = errors.New("an access to the window is malformed")

// parseAccess decodes an access, and checks it against a window of size bytes.
func parseAccess(b []byte, size int) (a access, operands []byte, err error) {
	if len(b) < accessHeaderSize {
		return a, nil, errMalformedAccess
	}
	a = access{
		verb: verb(b[0]), op: reduce.Op(b[1]), replyTag: int(binary.LittleEndian.Uint32(b[2:])),
		offset: int(binary.LittleEndian.Uint64(b[6:])), count: int(binary.LittleEndian.Uint64(b[14:])),
	}
	if !a.verb.touchesMemory() {
		return a, nil, nil
	}
	if a.layout, operands, err = datatype.ParseLayout(b[accessHeaderSize:]); err != nil {
		return a, nil, err
	}
	each, badCount := a.layout.Bytes(a.count)
	lo, hi, badSpan := a.layout.Span(a.count)
	if badCount != nil || badSpan != nil || a.offset < 0 || a.offset > size || each > 0 && (a.offset+lo < 0 || hi > size-a.offset) {
		return a, nil, errMalformedAccess
	}
	switch {
	case a.verb == get && len(operands) == 0:
	case (a.verb == put || a.verb == accumulate) && len(operands) == each:
	case a.verb == compareAndSwap && len(operands) == 2*each:
	default:
		return a, nil, errMalformedAccess
	}
	return a, operands, nil
}
