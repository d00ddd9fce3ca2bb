package wire

import (
	"encoding/binary"
	"fmt"
)

// Kind says what a frame does.
type Kind uint8

const (
	// Message is an envelope, and its body is the first Length of the message's
	// Size bytes. With ID 0 that is all of them. Otherwise the sender waits for
	// Accept or Refuse, which the receiver sends on matching it.
	Message Kind = iota + 1
	// Loan is an envelope whose body says where in the sender's memory the bytes are.
	Loan
	// Accept asks for bytes Offset to Size of message ID, which may be none.
	Accept
	// Refuse says that message ID will not be received; Tag holds the Refusal.
	Refuse
	// Data carries the next bytes of the accepted message ID.
	Data
	// Withdraw says that the sender has given up message ID.
	Withdraw
	// Credit returns Size bytes of the sender's allowance for unmatched messages.
	Credit
	// Revoke revokes Context; the body is the cause.
	Revoke
	// Goodbye follows a rank's last message.
	Goodbye
	// Farewell confirms that Goodbye arrived.
	Farewell
)

// Refusal is why a message will not be received.
type Refusal int32

// The reasons for Refuse.
const (
	RefusedFinalized Refusal = iota + 1
	RefusedFreed
	RefusedAbandoned
)

const (
	// HeaderSize leaves room for a 16-byte body in one cache line of a ring.
	HeaderSize = 40
	// LoanSize is the length of a Loan's body.
	LoanSize = 16
	// MaxBody bounds any frame's body.
	MaxBody = 32 << 20
	// MaxCause bounds a Revoke's body.
	MaxCause = 4096
	// MaxSize bounds a message.
	MaxSize = 1<<48 - 1
)

// Header opens each frame, and Length bytes of body follow it.
type Header struct {
	Kind        Kind
	Size        int
	Source, Tag int32
	Length      int
	ID          uint32
	Context     uint64
	Stamp       uint64 // of an envelope; in Accept, the offset
}

// Offset is the first byte that an Accept asks for.
func (h *Header) Offset() int { return int(h.Stamp) }

// Put encodes h.
func (h *Header) Put(b *[HeaderSize]byte) {
	binary.LittleEndian.PutUint64(b[0:], uint64(h.Kind)|uint64(h.Size)<<16)
	binary.LittleEndian.PutUint64(b[8:], uint64(uint32(h.Source))|uint64(uint32(h.Tag))<<32)
	binary.LittleEndian.PutUint64(b[16:], uint64(uint32(h.Length))|uint64(h.ID)<<32)
	binary.LittleEndian.PutUint64(b[24:], h.Context)
	binary.LittleEndian.PutUint64(b[32:], h.Stamp)
}

// PutWhole is Put for the commonest frame: a Message whose body is all of it, and that needs no answer.
func PutWhole(b *[HeaderSize]byte, size int, source, tag int32, context, stamp uint64) {
	binary.LittleEndian.PutUint64(b[0:], uint64(Message)|uint64(size)<<16)
	binary.LittleEndian.PutUint64(b[8:], uint64(uint32(source))|uint64(uint32(tag))<<32)
	binary.LittleEndian.PutUint64(b[16:], uint64(size))
	binary.LittleEndian.PutUint64(b[24:], context)
	binary.LittleEndian.PutUint64(b[32:], stamp)
}

// ParseWhole reads what PutWhole wrote. For any other header, valid or not, ok is false.
func ParseWhole(b *[HeaderSize]byte) (size int, source, tag int32, context, stamp uint64, ok bool) {
	length := binary.LittleEndian.Uint64(b[16:])
	source, tag = int32(binary.LittleEndian.Uint32(b[8:])), int32(binary.LittleEndian.Uint32(b[12:]))
	ok = length <= MaxBody && binary.LittleEndian.Uint64(b[0:]) == uint64(Message)|length<<16 && source|tag >= 0
	return int(length), source, tag, binary.LittleEndian.Uint64(b[24:]), binary.LittleEndian.Uint64(b[32:]), ok
}

// Parse decodes and checks a header.
func (h *Header) Parse(b *[HeaderSize]byte) error {
	h.Kind = Kind(b[0])
	h.Size = int(binary.LittleEndian.Uint64(b[0:]) >> 16)
	h.Source = int32(binary.LittleEndian.Uint32(b[8:]))
	h.Tag = int32(binary.LittleEndian.Uint32(b[12:]))
	h.Length = int(binary.LittleEndian.Uint32(b[16:]))
	h.ID = binary.LittleEndian.Uint32(b[20:])
	h.Context = binary.LittleEndian.Uint64(b[24:])
	h.Stamp = binary.LittleEndian.Uint64(b[32:])
	if !h.valid() {
		return fmt.Errorf("malformed frame %+v", *h)
	}
	return nil
}

func (h *Header) valid() bool {
	switch h.Kind {
	case Message:
		return h.Source|h.Tag >= 0 && h.Length <= MaxBody && (h.Length == h.Size || h.ID != 0 && h.Length < h.Size)
	case Loan:
		return h.Source|h.Tag >= 0 && h.Length == LoanSize && h.ID != 0
	case Accept:
		return h.Length == 0 && h.Stamp <= uint64(h.Size)
	case Data:
		return h.Length <= MaxBody
	case Revoke:
		return h.Length <= MaxCause
	case Refuse, Withdraw, Credit, Goodbye, Farewell:
		return h.Length == 0
	}
	return false
}
