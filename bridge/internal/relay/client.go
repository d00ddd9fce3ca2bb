package relay

import (
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/gompirun/gompi/bridge/internal/nat"
	"github.com/gompirun/gompi/bridge/internal/record"
)

// RefusedError is a refusal that trying again cannot mend.
type RefusedError struct{ Reason string }

func (e *RefusedError) Error() string { return e.Reason }

// Session is a gateway's connection to a relay. Receive is for one goroutine; the rest is safe from many.
type Session struct {
	Relay netip.AddrPort
	// Observed is where the relay sees the session, and Local where it really is.
	Observed, Local netip.AddrPort
	RTT             time.Duration

	raw     *net.TCPConn
	conn    *tls.Conn
	closed  chan struct{}
	pinging sync.WaitGroup
}

// Dial joins the room of identity at the relay on hostPort.
func Dial(ctx context.Context, hostPort, token string, identity tls.Certificate, join Join) (*Session, error) {
	ctx, cancel := context.WithTimeout(ctx, clientTimeout)
	defer cancel()
	raw, err := nat.DialTCP(ctx, hostPort)
	if err != nil {
		return nil, err
	}
	s := &Session{Relay: nat.AddrPort(raw.RemoteAddr()), Local: nat.AddrPort(raw.LocalAddr()), raw: raw, closed: make(chan struct{})}
	// The relay is trusted with nothing, so who it is does not matter.
	s.conn = tls.Client(raw, &tls.Config{MinVersion: tls.VersionTLS13, Certificates: []tls.Certificate{identity}, InsecureSkipVerify: true})
	stop := context.AfterFunc(ctx, func() { nat.Reset(raw) })
	err = s.join(token, join)
	if !stop() {
		err = ctx.Err()
	}
	if err != nil {
		nat.Reset(raw)
		return nil, err
	}
	s.pinging.Go(s.ping)
	return s, nil
}

func (s *Session) join(token string, join Join) (err error) {
	began := time.Now()
	if _, err := s.raw.Write(preamble(purposeSession)); err != nil {
		return err
	}
	answer := make([]byte, preambleSize)
	if _, err := io.ReadFull(s.raw, answer); err != nil {
		return fmt.Errorf("it is full, or no gompi relay (%w)", err)
	}
	s.RTT = time.Since(began)
	if !bytes.HasPrefix(answer[1:], []byte(magic)) {
		return &RefusedError{"what listens there is no gompi relay: correct `relay` in the job file"}
	}
	if answer[0] != version {
		return &RefusedError{fmt.Sprintf("it speaks version %d of the relay protocol and this gompirun speaks %d: run the same release on both", answer[0], version)}
	}
	if err := s.conn.Handshake(); err != nil {
		return err
	}
	if token != "" {
		if join.Proof, err = proof(token, s.conn); err != nil {
			return err
		}
	}
	if err := record.Write(s.conn, join); err != nil {
		return err
	}
	var w welcome
	switch err := record.Read(s.conn, &w); {
	case err != nil:
		return err
	case w.Final:
		return &RefusedError{fmt.Sprintf("it says %q", w.Refusal)}
	case w.Refusal != "":
		return fmt.Errorf("it says %q", w.Refusal)
	}
	s.Observed = w.Observed
	return nil
}

func (s *Session) ping() {
	for {
		select {
		case <-s.closed:
			return
		case <-time.After(pingEvery):
			s.Send(Message{})
		}
	}
}

// Send writes m. If that fails, so does Receive.
func (s *Session) Send(m Message) {
	if record.Write(s.conn, m) != nil {
		s.Interrupt()
	}
}

// Receive waits for the relay's next message, and fails if the relay falls silent.
func (s *Session) Receive() (Message, error) {
	var m Message
	if err := s.raw.SetReadDeadline(time.Now().Add(clientTimeout)); err != nil {
		return m, err
	}
	err := record.Read(s.conn, &m)
	return m, err
}

// Interrupt makes Send and Receive fail.
func (s *Session) Interrupt() { nat.Reset(s.raw) }

// Close ends the session. Call it once.
func (s *Session) Close() {
	s.Interrupt()
	close(s.closed)
	s.pinging.Wait()
}

// OpenLane presents a "tcp" ticket, and returns a connection that leads to the holder of its twin.
func (s *Session) OpenLane(ctx context.Context, ticket Ticket) (*net.TCPConn, error) {
	conn, err := nat.DialTCP(ctx, s.Relay.String())
	if err != nil {
		return nil, err
	}
	if _, err := conn.Write(append(preamble(purposeLane), ticket[:]...)); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// Bind presents a "udp" ticket from socket. Once it has returned, QUIC packets
// that socket sends to the relay reach the holder of the ticket's twin.
func (s *Session) Bind(ctx context.Context, socket *nat.Socket, ticket Ticket) error {
	request := append([]byte(bindPrefix), ticket[:]...)
	_, err := socket.Ask(ctx, s.Relay, request, func(reply []byte) bool { return bytes.Equal(reply, request) })
	return err
}
