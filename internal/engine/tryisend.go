package engine

import "github.com/gompirun/gompi/internal/match"

// TryIsendUnlessSent is TryIsend, but the request is null if the message has left altogether, and a wait would have nothing to do.
func (c *Context) TryIsendUnlessSent(p *Peer, to Destination, key match.Key, stamp uint64, data []byte) (h Request, sent bool) {
	e := p.engine
	e.mu.Lock()
	if sent = c.healthy(p) && p.out.sendAtOnce(to, key, stamp, data, true); sent && p.out.spill.len() > 0 {
		r := e.newRequest()
		r.role, r.peer = Sender, p
		h = r.handle()
	}
	if e.background.state != watchful && (p.out.inBacklog || !sent) {
		e.rouseBackground()
	}
	e.mu.Unlock()
	return h, sent
}
