package supervisor

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/login"
	"github.com/gompirun/gompi/launcher/internal/plan"
	"github.com/gompirun/gompi/launcher/internal/timeline"
)

// maxPingPeriod is how often a remote agent is asked whether it is there.
const maxPingPeriod = 2 * time.Second

// agentConn is the connection to one agent.
type agentConn struct {
	entry    plan.Host // its host, as the user named it
	label    string    // the host's name, for ranks and in messages
	route    login.Route
	platform plan.Platform

	session    *login.Session
	conn       *agent.Conn
	streams    *agent.Streams
	asking     atomic.Pointer[func(agent.Message) bool] // takes the answer that ask waits for
	inbox      chan agent.Message                       // closed once the session has ended
	ended      chan struct{}
	loss       error // why it ended; read after that
	inputTaken chan agent.InputTaken

	saidClosed, lost bool // these belong to the site's goroutine

	silence atomic.Int64 // nanoseconds since the last message
	paused  atomic.Bool

	clockMu sync.Mutex
	clock   timeline.Clock
}

// scheduled reports whether a scheduler has started the agent.
func (h *agentConn) scheduled() bool { return h.route != login.Direct && h.route != login.SSH }

// seemsSilent reports whether the agent has missed a ping, long before it would count as lost.
func (h *agentConn) seemsSilent() bool { return time.Duration(h.silence.Load()) > maxPingPeriod }

// serve takes over once the agent has greeted.
func (h *agentConn) serve(timeout time.Duration) {
	h.conn, h.inbox, h.ended = agent.NewConn(h.session.Reader, h.session.Writer), make(chan agent.Message, 16), make(chan struct{})
	h.streams = agent.NewStreams(h.conn)
	if h.route != login.Direct {
		go h.watchSilence(timeout)
	}
	go func() {
		const clockSamples = 5 // at the start, while the path is idle
		for pings := 0; ; {
			m, err := h.conn.Receive()
			if err != nil {
				break
			}
			h.silence.Store(0)
			ping, isPing := m.(agent.Ping)
			if !isPing {
				h.deliver(m)
				continue
			}
			h.clockMu.Lock()
			h.clock.Sample(ping.SentAt, ping.HostTime, time.Now().UnixNano())
			h.clockMu.Unlock()
			if pings++; pings < clockSamples {
				h.ping(timeout)
			}
		}
		h.loss = h.session.Wait()
		h.conn.Close()
		close(h.ended)
		h.streams.Close()
		close(h.inbox)
	}()
}

func (h *agentConn) ping(timeout time.Duration) {
	if h.paused.Load() {
		timeout = 0
	}
	h.conn.Send(agent.Ping{SentAt: time.Now().UnixNano(), Timeout: timeout})
}

// watchSilence counts pings, so time for which gompirun was stopped is not held against the agent.
func (h *agentConn) watchSilence(timeout time.Duration) {
	period := min(timeout/4, maxPingPeriod)
	for time.Duration(h.silence.Add(int64(period))) <= timeout {
		h.ping(timeout)
		select {
		case <-h.ended:
			return
		case <-time.After(period):
		}
	}
	h.session.GiveUp()
}

func (h *agentConn) clockAhead() time.Duration {
	h.clockMu.Lock()
	defer h.clockMu.Unlock()
	return h.clock.Ahead()
}

// drop ends an agent that has started no rank.
func (h *agentConn) drop() {
	h.session.HangUp()
	for range h.inbox { //nolint:revive // a late answer
	}
}
