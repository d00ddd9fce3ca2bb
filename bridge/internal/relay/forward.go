package relay

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"net/netip"
	"time"

	"golang.org/x/time/rate"

	"github.com/gompirun/gompi/bridge/internal/nat"
)

// An end is one half of a pair. What changes in it is guarded by Server.mu.
type end struct {
	ticket Ticket
	owner  *member
	twin   *end
	udp    bool
	conn   chan *net.TCPConn // brings the twin's connection

	addr    netip.AddrPort // once bound
	expires time.Time
}

func (s *Server) issueTickets(network string, a, b *member) {
	if max(a.tickets, b.tickets) >= maxTicketsPerMember {
		return
	}
	ends := [2]*end{{owner: a}, {owner: b}}
	for i, e := range ends {
		rand.Read(e.ticket[:])
		e.twin, e.udp = ends[1-i], network == "udp"
		e.conn = make(chan *net.TCPConn, 1)
		e.expires = time.Now().Add(handshakeTimeout)
		e.owner.tickets++
		s.tickets[e.ticket] = e
		s.tell(e.owner, Message{Peer: e.twin.owner.ID, Pair: network, Ticket: &e.ticket})
	}
}

func (s *Server) retire(e *end) {
	delete(s.tickets, e.ticket)
	e.owner.tickets--
	if s.bound[e.addr] == e {
		delete(s.bound, e.addr)
	}
}

func (s *Server) expire(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case now := <-time.After(time.Second):
			s.mu.Lock()
			for _, e := range s.tickets {
				if now.After(e.expires) {
					s.retire(e)
				}
			}
			s.mu.Unlock()
		}
	}
}

// serveLane copies one direction of a TCP pair; the twin's goroutine copies the other.
func (s *Server) serveLane(ctx context.Context, conn *net.TCPConn) {
	var ticket Ticket
	if _, err := io.ReadFull(conn, ticket[:]); err != nil {
		return
	}
	s.mu.Lock()
	e := s.tickets[ticket]
	if e == nil || e.udp {
		s.mu.Unlock()
		return
	}
	s.retire(e)
	s.mu.Unlock()

	e.twin.conn <- conn
	select {
	case <-ctx.Done():
	case <-time.After(handshakeTimeout):
	case twin := <-e.conn:
		defer nat.Reset(twin)
		nat.AllowBacklog(twin)
		s.splice(twin, conn)
	}
}

// splice copies inside the kernel, until either side fails or nothing has moved for idleTimeout.
func (s *Server) splice(to, from *net.TCPConn) {
	const step = 1 << 20
	for {
		now := time.Now()
		if from.SetReadDeadline(now.Add(idleTimeout)) != nil || to.SetWriteDeadline(now.Add(2*idleTimeout)) != nil {
			return
		}
		n, err := io.CopyN(to, from, step)
		s.forwarded.Add(n)
		// Past the write deadline, bytes that were read have been dropped.
		quiet := n > 0 && isTimeout(err) && time.Since(now) < 2*idleTimeout
		if err != nil && !quiet {
			return
		}
	}
}

func isTimeout(err error) bool {
	failure, ok := errors.AsType[net.Error](err)
	return ok && failure.Timeout()
}

// serveUDP ignores failed writes: a datagram may always be lost.
func (s *Server) serveUDP() {
	const wanted = 8 << 20
	_ = s.udp.SetReadBuffer(wanted) // the kernel gives what it allows
	_ = s.udp.SetWriteBuffer(wanted)
	socket := newTrainSocket(s.udp)
	answers := rate.NewLimiter(answersPerSecond, answersPerSecond)
	for {
		packet, from, err := socket.read()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil || len(packet) == 0 {
			continue
		}
		from = netip.AddrPortFrom(from.Addr().Unmap(), from.Port())
		if isQUIC := packet[0]&0xc0 != 0; isQUIC {
			if to := s.destination(from); to.IsValid() {
				socket.forward(packet, to)
				s.forwarded.Add(int64(len(packet)))
			}
		} else if ticket, ok := bytes.CutPrefix(packet, []byte(bindPrefix)); ok && len(ticket) == len(Ticket{}) {
			s.bind(Ticket(ticket), from)
		} else if answer := nat.AnswerSTUN(packet, from); answer != nil && answers.Allow() {
			_, _ = s.udp.WriteToUDPAddrPort(answer, from)
		}
	}
}

func (s *Server) destination(from netip.AddrPort) netip.AddrPort {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.bound[from]
	if e == nil || s.bound[e.twin.addr] != e.twin {
		return netip.AddrPort{}
	}
	e.expires = time.Now().Add(idleTimeout)
	return e.twin.addr
}

// bind insists on the address of the member's session, which TCP has proved,
// so that nobody can turn the relay's packets on a third party.
func (s *Server) bind(ticket Ticket, from netip.AddrPort) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.tickets[ticket]
	if e == nil || !e.udp || from.Addr() != e.owner.addr.Addr() || e.addr.IsValid() && e.addr != from {
		return
	}
	if !e.addr.IsValid() {
		e.addr = from
		s.bound[from] = e
	}
	if e.twin.addr.IsValid() {
		for _, side := range []*end{e, e.twin} {
			_, _ = s.udp.WriteToUDPAddrPort(append([]byte(bindPrefix), side.ticket[:]...), side.addr)
		}
	}
}
