package tcp

import (
	"errors"
	"net"
	"sync"

	"github.com/gompirun/gompi/internal/transport/socket"
	"github.com/gompirun/gompi/internal/wire"
)

// path is both streams between two ranks. It outlives its connections.
type path struct {
	transport *Transport
	peer      wire.Addr

	mu         sync.Mutex
	socket     *socket.Stream // nil while there is no connection
	generation uint64         // how many connections there have been
	dialling   bool
	attached   bool
	closed     bool
	writeError bool // the reader takes what is left, and then finds the break too

	received uint64
	sent     history
	resend   []byte // what the last connection lost
}

var errLost = errors.New("the break lost part of a large transfer")

// beginDialling reports whether the path needs a connection and nobody is making one.
func (p *path) beginDialling() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.socket != nil || p.closed || p.dialling {
		return false
	}
	p.dialling = true
	return true
}

// endDialling reports whether the path has no more need of a connection.
func (p *path) endDialling() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dialling = false
	return p.socket != nil || p.closed
}

func (p *path) position() (mine position, wanted bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return position{Generation: p.generation, Received: p.received}, p.socket == nil && !p.closed
}

// adopt makes conn the path's connection. The caller holds the lock.
func (p *path) adopt(conn net.Conn, theirs position) error {
	p.dropSocket()
	missing, kept := p.sent.since(theirs.Received)
	if !kept || p.closed {
		conn.Close()
		return errLost
	}
	host := p.transport.Host
	watch, err := p.transport.Poller.Adopt(conn, func() { host.Ready(p.peer) })
	if err != nil {
		return err
	}
	p.socket, p.resend, p.generation = socket.New(watch), missing, max(p.generation, theirs.Generation)+1
	if p.attached {
		host.Ready(p.peer)
	} else {
		p.attached = true
		p.transport.mending.Go(func() { host.Attach(p.peer, p, p) }) // it may call Close, which takes the lock
	}
	return nil
}

func (p *path) dropSocket() {
	if p.socket != nil {
		p.socket.Close()
	}
	p.socket, p.writeError = nil, false
}

// Read implements transport.Reader. A break is no error here: Host.Broken hears of one that cannot be mended.
func (p *path) Read(direct []byte) ([]byte, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.socket == nil {
		return nil, nil
	}
	p.catchUp()
	chunk, err := p.socket.Read(direct)
	p.received += uint64(len(chunk))
	if err != nil {
		p.dropSocket()
		p.transport.mending.Go(func() { p.mend(err) })
	}
	return chunk, nil
}

// catchUp sends again what was lost, and reports whether new bytes may follow.
func (p *path) catchUp() bool {
	if p.socket != nil && len(p.resend) > 0 {
		p.resend = p.resend[p.write(nil, p.resend):]
	}
	return p.socket != nil && len(p.resend) == 0
}

func (p *path) write(head, body []byte) int {
	if p.writeError {
		return 0
	}
	n, err := p.socket.Write(head, body)
	if p.writeError = err != nil; p.writeError {
		p.transport.Host.Ready(p.peer)
	}
	return n
}

// Write implements transport.Writer.
func (p *path) Write(head, body []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.catchUp() {
		return 0, nil
	}
	n := p.write(head, body)
	p.sent.add(head[:min(n, len(head))])
	p.sent.add(body[:max(0, n-len(head))])
	return n, nil
}

// ArmRead implements transport.Reader. Without a connection there is nothing to arm: the next one announces itself.
func (p *path) ArmRead() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.socket == nil || p.socket.ArmRead() && (len(p.resend) == 0 || p.socket.ArmWrite())
}

// ArmWrite implements transport.Writer.
func (p *path) ArmWrite() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.socket == nil || p.socket.ArmWrite()
}

// Close closes both streams.
func (p *path) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dropSocket()
	p.closed, p.sent, p.resend = true, history{}, nil
}
