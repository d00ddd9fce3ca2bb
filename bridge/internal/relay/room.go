package relay

import (
	"crypto/hmac"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/gompirun/gompi/bridge/internal/nat"
	"github.com/gompirun/gompi/bridge/internal/record"
)

type member struct {
	Join
	room string
	addr netip.AddrPort
	raw  *net.TCPConn
	wake chan struct{}

	// Guarded by Server.mu.
	backlog []Message
	unread  int // bytes in backlog or being written
	card    []byte
	tickets int
	left    bool
}

// tell queues a message, and drops a member that has stopped reading.
func (s *Server) tell(m *member, message Message) {
	if m.left {
		return
	}
	if len(m.backlog) >= maxBacklog || s.unread >= maxUnread && m.unread >= fairUnread {
		nat.Reset(m.raw)
		return
	}
	s.charge(m, message.cost())
	m.backlog = append(m.backlog, message)
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

// cost is about the memory that m takes while it waits.
func (m Message) cost() int { return 256 + len(m.Card) + len(m.Signal) }

func (s *Server) charge(m *member, cost int) {
	m.unread += cost
	s.unread += cost
}

func (s *Server) serveSession(raw *net.TCPConn) {
	conn := tls.Server(raw, s.tls)
	m := &member{addr: nat.AddrPort(raw.RemoteAddr()), raw: raw, wake: make(chan struct{}, 1)}
	if record.Read(conn, &m.Join) != nil || m.ID == "" || len(m.ID) > maxIDLength {
		return
	}
	m.room = string(conn.ConnectionState().PeerCertificates[0].RawSubjectPublicKeyInfo)
	w := s.checkToken(conn, m.Proof)
	if w.Refusal == "" {
		w = s.enter(m)
	} else if s.refusals.Allow() {
		s.logf("%v was refused: %s", m, w.Refusal)
	}
	err := record.Write(conn, w)
	if w.Refusal != "" {
		return
	}
	s.logf("%v joined", m)
	var writing sync.WaitGroup
	if err == nil {
		writing.Go(func() { s.writeBacklog(conn, m) })
		err = s.readMessages(conn, m)
	}
	s.mu.Lock()
	s.leave(m, nat.HungUp(raw, err))
	s.mu.Unlock()
	writing.Wait()
	s.mu.Lock()
	s.charge(m, -m.unread)
	m.backlog = nil // unused tickets keep m for a while
	s.mu.Unlock()
	if limit, ok := errors.AsType[limitError](err); ok {
		s.logf("%v was dropped: %v", m, limit)
	} else {
		s.logf("%v left", m)
	}
}

func (s *Server) checkToken(conn *tls.Conn, given []byte) welcome {
	const remedy = ": set GOMPI_RELAY_TOKEN, or relay_token in the job file, to the relay's"
	switch want, err := proof(s.token, conn); {
	case s.token == "" || err == nil && hmac.Equal(given, want):
		return welcome{}
	case len(given) == 0:
		return welcome{Refusal: "a token is required" + remedy, Final: true}
	}
	return welcome{Refusal: "the token is wrong" + remedy, Final: true}
}

func (s *Server) enter(m *member) welcome {
	s.mu.Lock()
	defer s.mu.Unlock()
	if former := s.find(m.room, m.ID); former != nil {
		s.leave(former, false)
	}
	if len(s.rooms[m.room]) >= maxMembers {
		return welcome{Refusal: fmt.Sprintf("at most %d gateways may use one key at a time", maxMembers)}
	}
	for _, other := range s.rooms[m.room] {
		if other.card != nil {
			s.tell(m, Message{Peer: other.ID, Card: other.card})
		}
	}
	s.rooms[m.room] = append(s.rooms[m.room], m)
	s.pointOutStranger(m)
	s.jobs[m.Job] = append(s.jobs[m.Job], m)
	return welcome{Observed: m.addr}
}

// pointOutStranger tells a newcomer, and one site that seems to be waiting for it, that their keys differ.
func (s *Server) pointOutStranger(m *member) {
	var stranger *Stranger
	for _, other := range s.jobs[m.Job] {
		if other.room == m.room || other.Facet == m.Facet {
			continue
		}
		taken := slices.ContainsFunc(s.rooms[other.room], func(o *member) bool { return o.Job == m.Job && o.Facet == m.Facet })
		stranger = &Stranger{Facet: other.Facet, Awaited: !taken}
		if !taken {
			// Strangers must not be able to fill a member's backlog.
			if len(other.backlog) == 0 {
				s.tell(other, Message{Stranger: &Stranger{Facet: m.Facet}})
			}
			break
		}
	}
	if stranger != nil {
		s.tell(m, Message{Stranger: stranger})
	}
}

func (s *Server) find(room, id string) *member {
	for _, m := range s.rooms[room] {
		if m.ID == id {
			return m
		}
	}
	return nil
}

func (s *Server) leave(m *member, hungUp bool) {
	if m.left {
		return
	}
	m.left = true
	close(m.wake)
	nat.Reset(m.raw)
	remove(s.rooms, m.room, m)
	remove(s.jobs, m.Job, m)
	for _, other := range s.rooms[m.room] {
		s.tell(other, Message{Peer: m.ID, Left: true, HungUp: hungUp})
	}
}

func remove[K comparable](groups map[K][]*member, key K, m *member) {
	if groups[key] = slices.DeleteFunc(groups[key], func(o *member) bool { return o == m }); len(groups[key]) == 0 {
		delete(groups, key)
	}
}

func (s *Server) writeBacklog(conn *tls.Conn, m *member) {
	for range m.wake {
		s.mu.Lock()
		messages, cost := m.backlog, m.unread
		m.backlog = nil
		s.mu.Unlock()
		for _, message := range messages {
			if record.Write(conn, message) != nil {
				nat.Reset(m.raw)
				return
			}
		}
		s.mu.Lock()
		s.charge(m, -cost)
		s.mu.Unlock()
	}
}

type limitError struct{ error }

func (s *Server) readMessages(conn *tls.Conn, m *member) error {
	limiter := rate.NewLimiter(messagesPerSecond, messageBurst)
	for {
		if err := conn.SetDeadline(time.Now().Add(idleTimeout)); err != nil {
			return err
		}
		var message Message
		if err := record.Read(conn, &message); err != nil {
			return err
		}
		if !limiter.Allow() {
			return limitError{fmt.Errorf("it sent more than %d messages a second", messagesPerSecond)}
		}
		if max(len(message.Card), len(message.Signal)) > maxSealed {
			return limitError{fmt.Errorf("it sent a card or signal of more than %d bytes", maxSealed)}
		}
		s.handle(m, message)
	}
}

func (s *Server) handle(m *member, message Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch peer := s.find(m.room, message.Peer); {
	case m.left:
	case message.Card != nil:
		m.card = message.Card
		for _, other := range s.rooms[m.room] {
			if other != m {
				s.tell(other, Message{Peer: m.ID, Card: m.card})
			}
		}
	case message.Peer == "":
		s.tell(m, Message{})
	case peer == nil || peer == m: // it has just left
	case message.Signal != nil:
		s.tell(peer, Message{Peer: m.ID, Signal: message.Signal})
	case message.Pair == "tcp" || message.Pair == "udp":
		s.issueTickets(message.Pair, m, peer)
	}
}
