package schedule

import "encoding/binary"

// In a round of blocks, each member has a block for each other, whose size only those two know.
// A post opens with a table that gives each member the size of its block and where that lies.
// A block that is too long for the post goes as a message.

const (
	entrySize  = 8
	offsetBits = 16
	inMessage  = 1<<offsetBits - 1 // as an offset
)

// BlockRoom returns how long each block may be, in a post of up to size bytes.
func BlockRoom(size, members int) int { return size/members - entrySize }

// PostBlocks begins a round of blocks. It posts those of up to limit bytes; the caller sends the rest.
func (b *Builder) PostBlocks(self, members, limit int, block func(member int) Span) {
	s := b.schedule
	table, size := Span{len(s.constants), members * entrySize, constants}, members*entrySize
	for member := range members {
		length, offset := block(member).length, inMessage
		if member != self && length <= limit {
			offset, size = size, size+length
		}
		s.constants = binary.LittleEndian.AppendUint64(s.constants, uint64(length)<<offsetBits|uint64(offset))
	}
	rest := b.BeginRound(size, true).Post(self)
	rest = rest.From(b.Copy(rest, table))
	for member := range members {
		if member != self && block(member).length <= limit {
			rest = rest.From(b.Copy(rest, block(member)))
		}
	}
	b.Publish()
}

// TakeBlock fills data with the caller's block from a member, whose rank is its number on the
// board. If data is longer than limit the block may come as a message, and Wait must finish that.
func (b *Builder) TakeBlock(self, member, limit int, data Span) Handle {
	s := step{action: takeBlock, board: awaitsPost, from: int32(member), to: int32(self), in: data}
	if data.length > limit {
		return b.start(s)
	}
	b.add(s)
	return 0
}

func (r *Runner) takeBlock(t Transport, s *step) error {
	post, data := r.cursor.Post(int(s.from)), r.bytes(s.in)
	entry := binary.LittleEndian.Uint64(post[s.to*entrySize:])
	length, offset := int(entry>>offsetBits), int(entry&inMessage)
	if length != len(data) {
		if err := r.board.CheckSize(int(s.from), length, len(data)); err != nil {
			return err
		}
	}
	if offset == inMessage {
		t.StartRecv(int(s.slot), int(s.from), data, nil)
	} else {
		copy(data, post[offset:offset+length])
	}
	return nil
}
