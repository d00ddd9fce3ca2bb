package engine

// Between devices of one host a large message is lent by a ticket. A receiver that can redeem
// it copies straight to its own device; any other asks for the bytes, and only then are they staged.

// A Ticket stands for a staged send's bytes.
type Ticket struct {
	Bytes []byte // wire.TicketSize of them
	// Declined runs on a goroutine of its own if the bytes must be supplied after all.
	Declined func(Request)
}

// A Redeemer copies the first n bytes of a ticket to a receive's real destination, and reports whether it could.
type Redeemer interface {
	Redeem(ticket []byte, n int) bool
}

// redeem copies on a goroutine, since a device may take long to answer.
func (r *request) redeem() {
	e, redeemer, ticket, n := r.engine, r.redeemer, r.ticket.Bytes, r.limit
	r.exposed = true
	e.running.Go(func() {
		copied := redeemer != nil && redeemer.Redeem(ticket, n)
		e.mu.Lock()
		defer e.leave()
		if r.endExposure() {
			return
		}
		if copied {
			r.moved = n
		}
		r.endLoan()
	})
}
