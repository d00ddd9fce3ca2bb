package engine

import (
	"fmt"

	"github.com/gompirun/gompi/internal/transport"
	"github.com/gompirun/gompi/internal/wire"
)

const (
	// creditStep is how much credit is returned at a time. It is well under any window.
	creditStep = 256 << 10
	// readQuantum bounds how many reads one stream gets in a round.
	readQuantum = 64
)

// inbox turns a peer's stream back into frames.
type inbox struct {
	stream   transport.Reader
	borrower transport.Borrower
	peeker   transport.Peeker

	// The frame being read.
	envelope  envelope // its Header is that of any kind of frame
	head      [wire.HeaderSize]byte
	headBytes int
	remaining int    // of its body
	into      []byte // where the next of them go; those past its end are dropped
	request   *request
	message   *Message
	loan      transport.Loan
	cause     []byte

	owed     int                 // credit not yet returned
	accepted map[uint32]*request // receives whose senders have an id for them
	offered  map[uint32]*Message // unmatched messages, likewise
}

// read handles what has arrived from p, and reports whether anything had. It
// stops once a request finishes: the program may be about to post the receive
// that spares the next message a copy.
func (e *Engine) read(p *Peer) bool {
	completions := e.completions
	for reads := range readQuantum {
		if p.in.stream == nil {
			return reads > 0
		}
		chunk, err := p.in.stream.Read(p.in.into)
		if len(chunk) == 0 && err == nil {
			return reads > 0
		}
		if err == nil {
			err = e.parse(p, chunk)
		}
		if err != nil {
			e.suspect(p, err)
			break
		}
		if e.completions != completions {
			break
		}
	}
	return true
}

func (e *Engine) parse(p *Peer, chunk []byte) error {
	in := &p.in
	for len(chunk) > 0 {
		if in.remaining == 0 {
			if in.headBytes == 0 {
				if chunk = e.deliver(p, chunk); len(chunk) == 0 {
					return nil
				}
			}
			head := &in.head
			if in.headBytes == 0 && len(chunk) >= wire.HeaderSize {
				head, chunk = (*[wire.HeaderSize]byte)(chunk), chunk[wire.HeaderSize:]
			} else {
				n := copy(in.head[in.headBytes:], chunk)
				if in.headBytes += n; in.headBytes < wire.HeaderSize {
					return nil
				}
				in.headBytes, chunk = 0, chunk[n:]
			}
			if err := in.envelope.Parse(head); err != nil {
				return err
			}
			in.remaining = in.envelope.Length
			if err := e.beginFrame(p, &in.envelope.Header); err != nil {
				return err
			}
		}
		n := min(len(chunk), in.remaining)
		e.fill(in, chunk[:n])
		chunk = chunk[n:]
		if in.remaining == 0 {
			e.endFrame(p, &in.envelope.Header)
		}
	}
	return nil
}

func (e *Engine) beginFrame(p *Peer, h *wire.Header) error {
	in := &p.in
	switch h.Kind {
	case wire.Message:
		e.onEnvelope(p, h)
	case wire.Loan:
		in.into = in.loan[:]
	case wire.Data:
		if r := in.accepted[h.ID]; r != nil {
			if r.lent || h.Length > r.limit-r.moved {
				return fmt.Errorf("sent %d bytes of message %d that were not asked for", h.Length, h.ID)
			}
			in.request, in.into = r, r.data[r.moved:r.moved+h.Length]
		}
	case wire.Accept:
		return e.onAccept(p, h)
	case wire.Refuse:
		e.onRefuse(p, h)
	case wire.Withdraw:
		e.onWithdraw(p, h.ID)
	case wire.Credit:
		p.out.credit += h.Size
	case wire.Revoke:
		in.cause = make([]byte, h.Length)
		in.into = in.cause
	case wire.Goodbye:
		e.onGoodbye(p)
	case wire.Farewell:
		p.heardFarewell = true
		e.checkLeaving()
	}
	return nil
}

// fill takes the next bytes of a body, which the stream may have put in place already.
func (e *Engine) fill(in *inbox, body []byte) {
	in.remaining -= len(body)
	n := min(len(body), len(in.into))
	if n == 0 {
		return
	}
	r := in.request
	if &body[0] != &in.into[0] && (r == nil || !r.fold.Offer(r.moved, body[:n])) {
		copy(in.into, body)
	}
	in.into = in.into[n:]
	if r != nil {
		r.moved += n
		e.advanceReceive(r)
	}
}

func (e *Engine) endFrame(p *Peer, h *wire.Header) {
	in := &p.in
	in.into, in.request, in.message = nil, nil, nil
	switch h.Kind {
	case wire.Loan:
		e.onEnvelope(p, h)
	case wire.Revoke:
		if c := e.context(h.Context); c != nil {
			c.revoke(string(in.cause))
		}
	}
}

func (e *Engine) returnCredit(p *Peer, bodyLength int) {
	if p.in.owed += bodyLength + envelopeCost; p.in.owed >= creditStep {
		e.sendCredit(p)
	}
}

func (e *Engine) sendCredit(p *Peer) {
	e.sendControl(p, &wire.Header{Kind: wire.Credit, Size: p.in.owed}, nil)
	p.in.owed = 0
}
