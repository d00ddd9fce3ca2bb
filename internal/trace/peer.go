package trace

import (
	"encoding/binary"
	"hash/fnv"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/wire"
)

// Peer records the messages between the rank and one other. A nil Peer records nothing.
// Its caller makes one call at a time. None blocks.
type Peer struct {
	messages, bytes int64
	timeline        *Recorder // nil unless events are recorded
	addr            wire.Addr
}

// Peer returns the record of another rank.
func (r *Recorder) Peer(addr wire.Addr) *Peer {
	if r == nil {
		return nil
	}
	p := &Peer{addr: addr}
	if r.options.Events {
		p.timeline = r
	}
	r.profile.addPeer(p)
	return p
}

// Sent puts a message to the peer on the timeline. Both ends know it by its number.
func (p *Peer) Sent(size, tag int, number uint64) {
	if p != nil && p.timeline != nil {
		p.sent(size, tag, number)
	}
}

func (p *Peer) sent(size, tag int, number uint64) {
	r := p.timeline
	r.record(p.arrow(control.TraceSend, size, tag, arrowID(r.options.Self, p.addr, number)))
}

// Received records a message from the peer.
func (p *Peer) Received(size, tag int, number uint64) {
	if p != nil && p.timeline != nil {
		p.received(size, tag, number)
	}
}

func (p *Peer) received(size, tag int, number uint64) {
	r := p.timeline
	r.record(p.arrow(control.TraceReceive, size, tag, arrowID(p.addr, r.options.Self, number)))
}

// Moved counts a message to the peer, or a transfer such as a Put. It is apart from Sent so that both are inlined.
func (p *Peer) Moved(size int) {
	if p != nil {
		p.messages++
		p.bytes += int64(size)
	}
}

func (p *Peer) arrow(kind control.TraceKind, size, tag int, id uint64) control.TraceEvent {
	return control.TraceEvent{Kind: kind, Start: now(), Arrow: id, Peer: p.addr, Size: size, Tag: tag}
}

func arrowID(from, to wire.Addr, number uint64) uint64 {
	id := fnv.New64a()
	id.Write(binary.LittleEndian.AppendUint64(to.Append(from.Append(nil)), number))
	return id.Sum64()
}
