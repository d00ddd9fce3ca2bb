//go:build cgo && linux

package ofi

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gompirun/gompi/internal/awake"
	"github.com/gompirun/gompi/internal/transport/ofi/libfabric"
	"github.com/gompirun/gompi/internal/wire"
)

const (
	// patience is how long a peer may take to accept the first packet, and a missing packet to come.
	// Providers report neither failure: they try to connect for ever, and lose what a broken connection held.
	patience = 2 * time.Minute
	// mostEarly bounds the packets that are kept behind a missing one.
	mostEarly = 4096
)

var (
	errUnreachable = errors.New("it does not answer; check the network between the hosts with fi_pingpong")
	errLost        = errors.New("a packet was lost")
)

// path is both streams between two ranks.
type path struct {
	fabric *fabric
	peer   wire.Addr
	in     incoming
	out    outgoing
	failed bool
	closed bool

	unstarted, started []*read
}

// packet is a body, and the slot that it lies in, if any.
type packet struct {
	body []byte
	slot *slot
}

type incoming struct {
	proof   uint64
	next    uint32
	queue   []packet
	read    int   // how many of queue
	lent    *slot // its body is with the engine
	armed   bool
	early   map[uint32][]byte // providers deliver in order, but need not report in order
	waiting deadline          // for the packet that those have overtaken
}

type outgoing struct {
	header   header
	address  libfabric.Address
	located  bool
	accepted bool // the provider has taken a packet
	unprobed bool // no probe has followed the last packet, so its loss would leave no gap
	sending  int  // slots
	waiting  deadline
}

// deadline breaks a path unless it is cleared in time. It does not count the time for which the job is suspended.
type deadline struct{ stop func() bool }

func (d *deadline) set(p *path, cause error) {
	if d.stop == nil {
		d.stop = awake.AfterFunc(patience, func() { p.report(cause) })
	}
}

func (d *deadline) clear() {
	if d.stop != nil {
		d.stop()
		d.stop = nil
	}
}

func (p *path) report(cause error) {
	p.fabric.Host.Broken(p.peer, fmt.Errorf("libfabric's %v: %w", p.fabric.endpoint.Interface, cause))
}

func (p *path) fail(cause error) {
	if !p.failed && !p.closed {
		p.failed = true
		p.report(cause)
	}
}

func (p *path) locate(name []byte) {
	if p.out.located || p.closed {
		return
	}
	address, err := p.fabric.endpoint.Insert(name)
	if p.out.address, p.out.located = address, err == nil; err != nil {
		p.fail(fmt.Errorf("adding its address: %w", err))
	}
}

// take puts a packet in the stream, and reports whether it keeps the slot.
func (p *path) take(number uint32, arrived packet) bool {
	in := &p.in
	switch ahead := number - in.next; {
	case p.closed:
		return false
	case ahead > mostEarly:
		p.fail(errLost)
		return false
	case ahead > 0: // a copy, or the missing packet might find no slot
		if in.early == nil {
			in.early = map[uint32][]byte{}
		}
		in.early[number] = slices.Clone(arrived.body)
		in.waiting.set(p, errLost)
		return false
	}
	if in.add(arrived); len(in.early) > 0 {
		p.takeEarly()
	}
	if in.armed && len(in.queue) > 0 {
		in.armed = false
		p.fabric.Host.Ready(p.peer)
	}
	return len(arrived.body) > 0
}

func (in *incoming) add(next packet) {
	if in.next++; len(next.body) > 0 {
		in.queue = append(in.queue, next)
	}
}

func (p *path) takeEarly() {
	in := &p.in
	for body, found := in.early[in.next]; found; body, found = in.early[in.next] {
		delete(in.early, in.next)
		in.add(packet{body: body})
	}
	if in.waiting.clear(); len(in.early) > 0 {
		in.waiting.set(p, errLost)
	}
}

func (p *path) releaseLent() {
	p.fabric.received.release(p.in.lent)
	p.in.lent = nil
}

// Read implements transport.Reader.
func (p *path) Read([]byte) ([]byte, error) {
	in := &p.in
	if p.releaseLent(); len(in.queue) == 0 {
		return nil, nil
	}
	first := in.queue[in.read]
	in.queue[in.read], in.lent = packet{}, first.slot
	if in.read++; 2*in.read >= len(in.queue) {
		in.queue, in.read = slices.Delete(in.queue, 0, in.read), 0
	}
	return first.body, nil
}

// ArmRead implements transport.Reader.
func (p *path) ArmRead() bool {
	p.releaseLent()
	p.in.armed = len(p.in.queue) == 0
	return p.in.armed
}

// Write implements transport.Writer. Failures go to Host.Broken.
func (p *path) Write(head, body []byte) (written int, _ error) {
	f := p.fabric
	for polled := false; len(head)+len(body) > 0 && p.out.located && !p.failed; {
		n, err := p.send(head, body)
		switch {
		case err == nil:
			written, head, body = written+n, nil, body[n-len(head):]
		case !errors.Is(err, libfabric.ErrAgain):
			p.fail(err)
		case polled:
			if !p.out.accepted {
				p.out.waiting.set(p, errUnreachable)
			}
			return written, nil
		default: // a rank that only sends has not collected its completions
			polled = true
			if f.progress(); len(f.reads.ended) > 0 {
				f.Host.Wake()
			}
		}
	}
	return written, nil
}

// send sends one packet with all of head, and returns how many bytes of the stream it holds.
func (p *path) send(head, body []byte) (n int, err error) {
	f, out := p.fabric, &p.out
	size := min(headerSize+len(head)+len(body), f.packetSize)
	if size <= f.endpoint.MaxInject {
		out.pack(f.endpoint.InjectBuffer()[:size], head, body)
		err = f.endpoint.Inject(size, out.address)
	} else {
		var s *slot
		if s, err = f.sent.next(p); err != nil {
			return 0, err
		}
		out.pack(s.room[:size], head, body)
		if err = f.endpoint.Send(s.op, s.room[:size], s.region, out.address); err == nil {
			f.sent.lend(s, p)
		}
	}
	if err != nil {
		return 0, err
	}
	out.header.number++
	out.accepted, out.unprobed, f.alarm.used = true, size > headerSize, true
	out.waiting.clear()
	return size - headerSize, nil
}

// probe sends an empty packet after the last, from which the peer can tell whether that was lost.
func (p *path) probe() {
	if p.out.unprobed && !p.closed && !p.failed {
		if _, err := p.send(nil, nil); err != nil && !errors.Is(err, libfabric.ErrAgain) {
			p.fail(err)
		}
	}
}

func (out *outgoing) pack(packet, head, body []byte) {
	out.header.put(packet)
	copy(packet[headerSize+copy(packet[headerSize:], head):], body)
}

// ArmWrite implements transport.Writer.
func (p *path) ArmWrite() bool {
	p.fabric.alarm.retrying = true
	return true
}

// Close closes both streams.
func (p *path) Close() {
	if p.closed {
		return
	}
	p.closed = true
	p.in.waiting.clear()
	p.out.waiting.clear()
	p.releaseLent()
	for _, unread := range p.in.queue {
		p.fabric.received.release(unread.slot)
	}
	p.in.queue, p.in.read, p.in.early = nil, 0, nil
	p.fabric.sent.busy -= p.out.sending
	p.fabric.reads.abandon(p)
}
