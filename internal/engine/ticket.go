package engine

// maxTickets bounds the ring; beyond it, finished sends get ordinary requests.
const maxTickets = 256

// tickets is a ring of requests for sends that finished as they started. Such a request
// says nothing but "not yet collected", so Wait collects it without the engine's lock.
type tickets struct {
	ring []*request
	next int
}

// issueTicket returns the zero Request if all are out.
func (e *Engine) issueTicket() Request {
	t := &e.tickets
	if t.next == len(t.ring) {
		if t.next < maxTickets && (t.next == 0 || t.ring[0].ticket.Load() != 0) {
			t.ring = append(t.ring, &request{engine: e, isTicket: true, transfer: transfer{role: Sender}})
		} else {
			t.next = 0
		}
	}
	r := t.ring[t.next]
	if t.next++; r.ticket.Load() != 0 {
		return Request{}
	}
	r.generation = max(r.generation+1, 1)
	storeRelease(&r.ticket, r.generation)
	return r.handle()
}

func (h Request) collectTicket(status *Status) error {
	if h.stale() {
		return ErrNull
	}
	e := h.r.engine
	storeRelease(&h.r.ticket, 0)
	status.Role = Sender
	if e.backlogged.Load() != 0 { // the end of a burst
		e.mu.Lock()
		e.callerPolls++
		e.flushBacklog()
		e.leave()
	}
	return nil
}
