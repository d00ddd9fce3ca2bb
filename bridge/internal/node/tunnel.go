package node

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"

	"github.com/gompirun/gompi/bridge/internal/link"
)

// Tunnel implements mesh.Node.
func (n *Node) Tunnel(ctx context.Context, site int, stream io.ReadWriteCloser) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(n.ctx, func() { cancel(nil) })()
	closeStream := sync.OnceFunc(func() { stream.Close() })
	defer closeStream()
	if !n.config.isOther(site) {
		return fmt.Errorf("there is no other %s %d", n.config.Words.Site, site)
	}
	defer context.AfterFunc(ctx, closeStream)()

	// The stream may have no buffer, and in the handshake both ends write first.
	ahead, filling := io.Pipe()
	defer ahead.Close()
	go func() {
		_, err := io.CopyBuffer(filling, struct{ io.Reader }{stream}, make([]byte, readBuffer))
		filling.CloseWithError(err)
	}()
	lane := &tlsLane{tlsFrames: newTLSFrames(tunnelConn{in: ahead, out: stream}, n.tls, n.config.Self < site), abort: func() {
		ahead.Close()
		cancel(errTunnelEnded)
	}}
	if err := lane.Handshake(); err != nil {
		return fmt.Errorf("cannot reach %s through the tunnel: %w", n.config.title(site), err)
	}
	if _, err := n.establish(ctx, lane, link.Tunnel, site); err != nil {
		if _, conflict := errors.AsType[conflictError](err); conflict {
			n.roster.refuse(site, err)
		}
		return fmt.Errorf("cannot join %s through the tunnel: %w", n.config.title(site), err)
	}
	<-ctx.Done()
	return context.Cause(ctx)
}

var errTunnelEnded = errors.New("the tunnel has ended")

// A tunnelConn is as much of a net.Conn as TLS uses when it is only read and written.
type tunnelConn struct {
	net.Conn
	in  io.Reader
	out io.Writer
}

func (t tunnelConn) Read(p []byte) (int, error)  { return t.in.Read(p) }
func (t tunnelConn) Write(p []byte) (int, error) { return t.out.Write(p) }
