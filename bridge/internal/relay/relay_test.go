package relay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gompirun/gompi/bridge/internal/jobkey"
)

func serve(t *testing.T) *Server {
	server, err := Listen("127.0.0.1:0", "", func(string, ...any) {})
	if err != nil {
		t.Fatal(err)
	}
	var serving sync.WaitGroup
	serving.Go(func() { server.Serve(t.Context()) })
	t.Cleanup(serving.Wait)
	return server
}

func join(t *testing.T, server *Server, key jobkey.Key, id string) *Session {
	t.Helper()
	session, err := Dial(t.Context(), server.Addr().String(), "", key.RelayIdentity(), Join{ID: id})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Close)
	return session
}

// next skips the answers to pings.
func next(t *testing.T, s *Session) Message {
	t.Helper()
	for {
		m, err := s.Receive()
		if err != nil {
			t.Fatal(err)
		}
		if m.Peer != "" {
			return m
		}
	}
}

// settle returns once the relay has handled all that s has sent.
func settle(t *testing.T, s *Session) {
	t.Helper()
	s.Send(Message{})
	if m, err := s.Receive(); err != nil || m.Peer != "" {
		t.Fatalf("got %+v, %v", m, err)
	}
}

func TestRefusedTokensAreLoggedSparingly(t *testing.T) {
	const tries = 4 * loggedRefusals
	lines := make(chan string, tries)
	server, err := Listen("127.0.0.1:0", "right-secret", func(format string, args ...any) { lines <- fmt.Sprintf(format, args...) })
	if err != nil {
		t.Fatal(err)
	}
	var serving sync.WaitGroup
	serving.Go(func() { server.Serve(t.Context()) })
	t.Cleanup(serving.Wait)
	for range tries {
		if _, err := Dial(t.Context(), server.Addr().String(), "wrong-secret", jobkey.New().RelayIdentity(), Join{ID: "a"}); err == nil {
			t.Fatal("a wrong token was accepted")
		}
	}
	if len(lines) == 0 || len(lines) == tries {
		t.Fatalf("%d of %d refusals were logged", len(lines), tries)
	}
	if line := <-lines; !strings.Contains(line, "127.0.0.1 was refused: the token is wrong") || strings.Contains(line, "secret") {
		t.Errorf("got %q", line)
	}
}

func TestRoomsAreApart(t *testing.T) {
	server, key := serve(t), jobkey.New()
	a, outsider := join(t, server, key, "a"), join(t, server, jobkey.New(), "x")
	a.Send(Message{Card: []byte("a's card")})
	settle(t, a)
	for _, m := range []Message{{Card: []byte("x")}, {Peer: "a", Signal: []byte("x")}, {Peer: "a", Pair: "tcp"}} {
		outsider.Send(m)
	}
	settle(t, outsider)

	b := join(t, server, key, "b")
	if m := next(t, b); m.Peer != "a" || string(m.Card) != "a's card" {
		t.Errorf("a newcomer got %+v", m)
	}
	b.Send(Message{Peer: "a", Signal: []byte("hello")})
	if m := next(t, a); m.Peer != "b" || string(m.Signal) != "hello" {
		t.Errorf("got %+v", m)
	}
}

func TestLeavingTellsAHangUpFromAReset(t *testing.T) {
	server, key := serve(t), jobkey.New()
	a := join(t, server, key, "a")
	join(t, server, key, "b").Interrupt()
	if m := next(t, a); !m.Left || m.HungUp {
		t.Errorf("after a reset: %+v", m)
	}
	_ = join(t, server, key, "c").raw.CloseWrite()
	if m := next(t, a); !m.Left || !m.HungUp {
		t.Errorf("after a hang-up: %+v", m)
	}
}

func TestATicketWorksOnce(t *testing.T) {
	server, key := serve(t), jobkey.New()
	a, b := join(t, server, key, "a"), join(t, server, key, "b")
	a.Send(Message{Peer: "b", Pair: "tcp"})
	present := func(ticket *Ticket) net.Conn {
		conn, err := a.OpenLane(t.Context(), *ticket)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		_ = conn.SetDeadline(time.Now().Add(time.Minute))
		return conn
	}
	used := next(t, a).Ticket
	near, far := present(used), present(next(t, b).Ticket)
	_, _ = near.Write([]byte("through"))
	got := make([]byte, len("through"))
	if _, err := io.ReadFull(far, got); err != nil || string(got) != "through" {
		t.Fatalf("got %q, %v", got, err)
	}
	for _, ticket := range []*Ticket{used, {}} {
		if _, err := present(ticket).Read(got); err == nil || isTimeout(err) {
			t.Errorf("a bad ticket got %v", err)
		}
	}
}

func TestMembersPastALimitAreDropped(t *testing.T) {
	server := serve(t)
	for name, offend := range map[string]func(*Session){
		"size": func(s *Session) { s.Send(Message{Card: make([]byte, maxSealed+1)}) },
		"rate": func(s *Session) {
			for range 50 * messageBurst {
				s.Send(Message{Peer: "nobody"})
			}
		},
	} {
		s := join(t, server, jobkey.New(), name)
		offend(s)
		for began := time.Now(); ; {
			if _, err := s.Receive(); err != nil {
				break
			}
			if time.Since(began) > time.Minute {
				t.Fatalf("a member past the %s limit is still served", name)
			}
		}
	}
}

func TestDialNamesWhatIsNotItsRelay(t *testing.T) {
	for want, answer := range map[string]string{"version 9": "\x09" + magic + "s", "no gompi relay": "SSH-2.0-OpenSSH_9.2\r\n"} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		go func() {
			if conn, err := listener.Accept(); err == nil {
				_, _ = io.WriteString(conn, answer)
				context.AfterFunc(t.Context(), func() { conn.Close() })
			}
		}()
		_, err = Dial(t.Context(), listener.Addr().String(), "", jobkey.New().RelayIdentity(), Join{ID: "a"})
		if refusal, ok := errors.AsType[*RefusedError](err); !ok || !strings.Contains(refusal.Reason, want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestUnreadMessagesAreBoundedOverAllMembers(t *testing.T) {
	server, key := serve(t), jobkey.New()
	a, b := join(t, server, key, "a"), join(t, server, key, "b")
	unreadIs := func(want int) {
		t.Helper()
		for began := time.Now(); ; time.Sleep(time.Millisecond) {
			server.mu.Lock()
			got := server.unread
			server.mu.Unlock()
			if got == want {
				return
			}
			if time.Since(began) > time.Minute {
				t.Fatalf("%d bytes count as unread, not %d", got, want)
			}
		}
	}
	signal := Message{Peer: "b", Signal: make([]byte, maxSealed)}
	a.Send(signal)
	next(t, b)
	unreadIs(0)

	server.mu.Lock()
	server.unread += maxUnread // as if other members had stopped reading
	for range 1 + fairUnread/maxSealed {
		server.tell(server.jobs[[32]byte{}][1], signal)
	}
	server.mu.Unlock()
	if m := next(t, a); m.Peer != "b" || !m.Left {
		t.Errorf("got %+v, want b to be dropped", m)
	}
	settle(t, a)
	unreadIs(maxUnread)
}
