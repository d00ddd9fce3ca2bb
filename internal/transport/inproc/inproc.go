// Package inproc connects ranks that are goroutines of one process, and any rank to itself.
package inproc

import (
	"context"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/gompirun/gompi/internal/transport"
	"github.com/gompirun/gompi/internal/wire"
)

// pipeLimit is the most that a pipe holds; its buffers grow only as they are used.
const pipeLimit = 256 << 10

// Transport is one rank's view of the ranks in its process.
type Transport struct {
	Self wire.Addr
	// Hosts holds every such rank, Self too. It must not change once ranks run.
	Hosts map[wire.Addr]transport.Host
}

// Traits implements transport.Transport.
func (Transport) Traits() transport.Traits {
	return transport.Traits{EagerLimit: 64 << 10, Window: 4 << 20}
}

// Connect implements transport.Transport.
func (t Transport) Connect(_ context.Context, peer wire.Addr) error {
	self, other := t.Hosts[t.Self], t.Hosts[peer]
	if other == nil {
		return fmt.Errorf("%v is not in this process", peer)
	}
	p := &pipe{from: t.Self, reader: other, writer: self}
	other.Attach(t.Self, p, nil)
	self.Attach(peer, nil, p)
	return nil
}

// pipe has two buffers: the writer fills one while the reader holds the other.
type pipe struct {
	from           wire.Addr
	reader, writer transport.Host
	readable       atomic.Bool // lets a poll skip the lock
	held           []byte

	mu                       sync.Mutex
	filling                  []byte
	readerArmed, writerArmed bool
	closed                   bool
}

func (p *pipe) Write(head, body []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return 0, io.ErrClosedPipe
	}
	room := pipeLimit - len(p.filling)
	if room <= 0 {
		return 0, nil
	}
	body = body[:min(len(body), room)]
	p.filling = append(append(p.filling, head...), body...)
	p.readable.Store(true)
	if p.readerArmed {
		p.readerArmed = false
		p.reader.Ready(p.from)
	}
	return len(head) + len(body), nil
}

func (p *pipe) Read([]byte) ([]byte, error) {
	if !p.readable.Load() {
		return nil, nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed && len(p.filling) == 0 {
		return nil, io.EOF
	}
	p.held, p.filling = p.filling, p.held[:0]
	p.readable.Store(p.closed)
	if p.writerArmed {
		p.writerArmed = false
		p.writer.Wake()
	}
	return p.held, nil
}

func (p *pipe) ArmRead() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.readerArmed = true
	return !p.readable.Load()
}

func (p *pipe) ArmWrite() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.writerArmed = true
	return !p.closed && len(p.filling) >= pipeLimit
}

func (p *pipe) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed = true
	p.readable.Store(true)
	p.reader.Ready(p.from)
	p.writer.Wake()
}
