package agent

import (
	"bufio"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/limits"
	"github.com/gompirun/gompi/internal/pmi"
	"github.com/gompirun/gompi/launcher/internal/usersock"
)

const (
	// A rank's sockets lie past the single digits that shell scripts redirect.
	pmiDescriptor     = pmi.AgentFD
	controlDescriptor = pmi.AgentFD + 1
	// wrapperGrace lets a wrapper whose MPI program has died exit with that program's code.
	wrapperGrace = 4 * time.Second
	// parallelClaims bounds the descriptors that claims hold beside those which they replace.
	parallelClaims = 16
)

// sockets are a rank's PMI and control connections. It inherits a pair, but the first of its
// processes to call Init claims the rank at the agent's own socket, and those connections replace them.
type sockets struct {
	pmi, control atomic.Pointer[endpoint]
	toPMI        *Queue[string]
	toControl    *Queue[control.Message]
	reading      sync.WaitGroup

	spoken    atomic.Bool // a process has used PMI, and so has taken the rank
	finalized atomic.Bool

	// These belong to the agent's goroutine.
	claimedPMI, claimedControl, welcomed bool
}

// serveSockets carries a rank's sockets both ways. A rank that does not read holds up only its own queues.
func (a *agent) serveSockets(p *process, pmiEnd, controlEnd *endpoint) {
	// If a write fails the rank is dead, and its exit is the news.
	p.toPMI = NewQueue(func(lines []string) { _, _ = io.WriteString(p.pmi.Load(), strings.Join(lines, "")) })
	p.toControl = NewQueue(func(batch []control.Message) {
		messages := control.NewConn(p.control.Load())
		for _, m := range batch {
			_ = messages.Send(m)
		}
	})
	a.readPMI(p, pmiEnd)
	a.readControl(p, controlEnd, func() {})
}

func (a *agent) readPMI(p *process, from *endpoint) {
	p.pmi.Store(from)
	p.reading.Go(func() {
		for lines := pmi.NewScanner(from); lines.Scan(); {
			p.spoken.Store(true)
			answer, onward := a.replica.Handle(lines.Text())
			if onward != "" {
				a.conn.Send(PMILine{Rank: p.rank, Line: onward})
			}
			if answer != "" {
				p.toPMI.Send(answer)
			}
		}
	})
}

func (a *agent) readControl(p *process, from *endpoint, ended func()) {
	p.control.Store(from)
	p.reading.Go(func() {
		defer ended()
		messages := control.NewConn(from)
		for m, err := messages.Receive(); err == nil; m, err = messages.Receive() {
			if m.Finalized {
				p.finalized.Store(true)
			}
			a.conn.Send(Control{Rank: p.rank, Message: m})
		}
	})
}

// closeSockets passes on all that the rank has said.
func (s *sockets) closeSockets() {
	s.pmi.Load().finish()
	s.control.Load().finish()
	s.reading.Wait()
	s.toPMI.Close()
	s.toControl.Close()
	s.pmi.Load().Close()
	s.control.Load().Close()
}

// tell passes a message to a rank. With its Welcome, it gets the job and the news that it has missed.
func (a *agent) tell(p *process, m control.Message) {
	if m.Welcome == nil {
		p.toControl.Send(m)
		return
	}
	m.Welcome.Job, p.welcomed = a.job, true
	for _, m := range append([]control.Message{m}, a.news...) {
		p.toControl.Send(m)
	}
}

func (a *agent) announce(m control.Message) {
	a.news = append(a.news, m)
	for _, p := range a.living {
		if p.welcomed {
			p.toControl.Send(m)
		}
	}
}

// listenForClaims opens the agent's socket. If it cannot, ranks use the descriptors that they inherit.
func (a *agent) listenForClaims() {
	listener, err := usersock.ListenUnlisted()
	if err != nil {
		return
	}
	a.claims, a.ticket = listener, pmi.Ticket{Socket: listener.Addr().String(), Password: rand.Text(), Answer: rand.Text()}
	go func() {
		places := make(chan struct{}, parallelClaims)
		for warned := false; ; {
			conn, err := listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			}
			if err != nil {
				if !warned {
					a.conn.Send(Remark{Text: fmt.Sprintf("a rank waits in Init for its agent: %v", limits.Explain(err))})
				}
				warned = true
				time.Sleep(100 * time.Millisecond)
				continue
			}
			places <- struct{}{}
			go func() { a.readClaim(conn.(*net.UnixConn)); <-places }()
		}
	}()
}

func (a *agent) readClaim(conn *net.UnixConn) {
	var password, socket string
	var rank int
	// The claimant says no more until it is answered.
	_, err := fmt.Fscanln(bufio.NewReader(io.LimitReader(conn, 256)), &password, &rank, &socket)
	if err != nil || subtle.ConstantTimeCompare([]byte(password), []byte(a.ticket.Password)) != 1 {
		conn.Close()
		return
	}
	done := make(chan struct{})
	a.events <- func() { a.claim(a.ranks[rank], socket, conn); close(done) }
	<-done
}

func (a *agent) claim(p *process, socket string, conn *net.UnixConn) {
	alive := p != nil && a.living[p.pid] == p
	switch {
	case alive && socket == pmi.PMISocket && !p.spoken.Swap(true):
		fmt.Fprintln(conn, a.ticket.Answer, pmi.Granted)
		p.claimedPMI = true
		p.pmi.Load().Close()
		a.readPMI(p, &endpoint{stream: conn})
	case alive && socket == pmi.ControlSocket && p.claimedPMI && !p.claimedControl:
		fmt.Fprintln(conn, a.ticket.Answer, pmi.Granted)
		p.claimedControl = true
		p.control.Load().Close()
		a.readControl(p, &endpoint{stream: conn}, func() { a.after(wrapperGrace, func() { a.programEnded(p) }) })
	default:
		fmt.Fprintln(conn, a.ticket.Answer, pmi.Refused)
		conn.Close()
		if alive && p.finalized.Load() && !a.warnedOfSecondInit {
			a.warnedOfSecondInit = true
			a.conn.Send(Remark{Text: fmt.Sprintf("warning: rank %d has started a second MPI program, which runs alone, as rank 0 of 1: "+
				"to run it on all ranks, give it a gompirun of its own", p.rank)})
		}
	}
}

// programEnded ends a wrapper that outlives the process which took its rank, since the other ranks wait for that one.
func (a *agent) programEnded(p *process) {
	if a.living[p.pid] == p && !p.finalized.Load() {
		p.abandoned = true
		p.signal(syscall.SIGKILL)
	}
}
