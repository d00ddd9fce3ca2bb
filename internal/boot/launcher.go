package boot

import (
	"context"
	"fmt"
	"net"
	"os"
	"strconv"
	"sync"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/limits"
	"github.com/gompirun/gompi/internal/pmi"
	"github.com/gompirun/gompi/internal/wire"
)

// launcher is a rank's end of its control socket to gompirun.
type launcher struct {
	conn     *control.Conn
	welcome  chan control.Welcome
	released chan struct{} // holds a value once the fence is open
	reading  sync.WaitGroup

	mu      sync.Mutex
	rank    *Rank             // nil until Init has finished
	early   []control.Message // what came before that
	waits   string            // what the rank is blocked in outside the engine
	closing bool

	lastRequest uint64
	replies     map[uint64]chan<- control.Reply // of the requests that wait for one
}

// dialLauncher returns nil under a launcher other than gompirun.
func dialLauncher(survive bool) (*launcher, error) {
	text := os.Getenv(control.EnvFD)
	if text == "" {
		return nil, nil
	}
	_ = os.Unsetenv(control.EnvFD) // it means nothing to this process's children
	socket, err := pmi.Claim(pmi.ControlSocket)
	if err != nil {
		if socket, err = inheritedSocket(text); err != nil {
			return nil, err
		}
	}
	l := &launcher{conn: control.NewConn(socket), welcome: make(chan control.Welcome, 1), released: make(chan struct{}, 1), waits: initWaits}
	l.replies = map[uint64]chan<- control.Reply{}
	l.send(control.Message{Hello: &control.Hello{Version: wire.Version, Survive: survive}})
	l.reading.Go(l.read)
	return l, nil
}

func inheritedSocket(descriptor string) (net.Conn, error) {
	fd, err := strconv.Atoi(descriptor)
	if err != nil {
		return nil, fmt.Errorf("%s=%s is not a descriptor", control.EnvFD, descriptor)
	}
	file := os.NewFile(uintptr(fd), "control")
	defer file.Close()
	socket, err := net.FileConn(file)
	if err != nil {
		return nil, fmt.Errorf("the socket to gompirun is not open (%w): a wrapper script must leave inherited descriptors alone", limits.Explain(err))
	}
	return socket, nil
}

// send reports whether it could. If not, gompirun is gone, which read acts on.
func (l *launcher) send(m control.Message) bool { return l.conn.Send(m) == nil }

func (l *launcher) awaitWelcome(ctx context.Context) (control.Welcome, error) {
	select {
	case w := <-l.welcome:
		return w, nil
	case <-ctx.Done():
		return control.Welcome{}, fmt.Errorf("waiting for the job's facets to meet: %w", context.Cause(ctx))
	}
}

func (l *launcher) read() {
	for {
		m, err := l.conn.Receive()
		l.mu.Lock()
		if err != nil && !l.closing {
			// Nothing else would end this process, and nobody is left to read its output.
			fmt.Fprintln(os.Stderr, "gompi: gompirun has gone, so this rank stops")
			os.Exit(1)
		}
		l.handle(m)
		l.mu.Unlock()
		if err != nil {
			return
		}
	}
}

// serve starts passing news to a rank whose engine runs.
func (l *launcher) serve(r *Rank) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.rank, l.waits = r, ""
	for _, m := range l.early {
		l.handle(m)
	}
	l.early = nil
}

func (l *launcher) handle(m control.Message) {
	switch {
	case m.Welcome != nil:
		l.welcome <- *m.Welcome
	case m.Released:
		if len(l.released) == 0 { // a spawned rank may hear that the job's is open too
			l.released <- struct{}{}
		}
	case m.Reply != nil:
		if waiting := l.replies[m.Reply.ID]; waiting != nil {
			waiting <- *m.Reply
		}
	case m.Report:
		l.report()
	case l.rank == nil:
		l.early = append(l.early, m)
	case m.RankFailed != nil:
		l.rank.Engine.FailRank(m.RankFailed.Addr, m.RankFailed.Cause)
	case m.FacetLost != nil:
		lost := control.Facet{Index: m.FacetLost.Index, Incarnation: m.FacetLost.Incarnation}
		l.rank.Engine.FailFacet(lost.Addr(0), m.FacetLost.Cause)
	case m.FacetJoined != nil:
		l.rank.facetJoined(*m.FacetJoined)
	case m.Left != nil:
		l.rank.Engine.Left(*m.Left)
	}
}

func (l *launcher) ask(ctx context.Context, request control.Request) (control.Reply, error) {
	reply := make(chan control.Reply, 1)
	l.mu.Lock()
	l.lastRequest++
	request.ID, l.replies[l.lastRequest], l.waits = l.lastRequest, reply, nameWaits
	if request.Spawn != nil {
		l.waits = spawnWaits
	}
	stop := l.rank.settings.reportStall(l.rank.String(), l.waits)
	l.mu.Unlock()
	defer func() {
		stop()
		l.mu.Lock()
		defer l.mu.Unlock()
		if delete(l.replies, request.ID); len(l.replies) == 0 {
			l.waits = ""
		}
	}()
	if !l.send(control.Message{Request: &request}) {
		return control.Reply{}, engine.ErrClosed
	}
	select {
	case r := <-reply:
		return r, nil
	case <-ctx.Done():
		return control.Reply{}, context.Cause(ctx)
	}
}

func (l *launcher) report() {
	var calls []string
	var running []control.Running
	if l.rank != nil {
		l.rank.Trace.Flush()
		calls, running = l.rank.Engine.Waiting(), l.rank.Spans.Running()
	}
	if l.waits != "" {
		calls = append(calls, l.waits)
	}
	l.send(control.Message{Waiting: &control.Waiting{Calls: calls, Running: running}})
}

func (l *launcher) fence() {
	l.mu.Lock()
	l.waits = finalizeWaits
	l.mu.Unlock()
	l.send(control.Message{Finalizing: true})
	<-l.released
	l.mu.Lock()
	l.closing = true
	l.mu.Unlock()
}

func (l *launcher) close() {
	l.mu.Lock()
	l.closing = true
	l.mu.Unlock()
	l.conn.Close()
	l.reading.Wait()
}
