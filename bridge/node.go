package bridge

import (
	"context"
	"fmt"
	"net"
	"slices"
	"sync"

	"github.com/gompirun/gompi/bridge/internal/node"
)

// service is the one name under which Nodes listen and dial.
const service = ""

// Node is one site's end of the bridge. Its methods are safe from many goroutines.
//
// Its connections have deadlines, and a CloseWrite method as [net.TCPConn] does.
// Their addresses are the names of the two sites.
type Node struct {
	config   Config
	node     *node.Node
	listener net.Listener
	stop     func() // ends the goroutine that takes node's events
}

// Join starts this site's node, and waits until it has met every site that is not optional.
// ctx bounds only that wait.
func Join(ctx context.Context, c Config) (*Node, error) {
	config, err := c.forNode()
	if err != nil {
		return nil, fmt.Errorf("bridge: %w", err)
	}
	c.Sites = slices.Clone(c.Sites)
	n := &Node{config: c}
	if n.node, err = node.Start(config); err != nil {
		return nil, fmt.Errorf("bridge: %w", err)
	}
	n.listener = n.node.Listen(service)
	closed := make(chan struct{})
	n.stop = sync.OnceFunc(func() { closed <- struct{}{} })
	go n.logEvents(closed)
	if _, err := n.node.Meet(ctx); err != nil {
		_ = n.Close(ctx) // nothing has been written that could be lost
		return nil, fmt.Errorf("bridge: %w", err)
	}
	return n, nil
}

func (n *Node) logEvents(closed <-chan struct{}) {
	for {
		select {
		case <-closed:
			return
		case e := <-n.node.Events():
			switch name := n.config.Sites[e.Site].Name; {
			case n.config.Logf == nil:
			case e.Joined:
				n.config.Logf("site %s has joined", name)
			case e.Lost != nil:
				n.config.Logf("site %s has gone: %v", name, e.Lost)
			}
		}
	}
}

// Dial connects to the Listener of another site. It waits, until ctx ends, during
// an outage and for an optional site that is absent.
func (n *Node) Dial(ctx context.Context, site string) (net.Conn, error) {
	index := n.config.index(site)
	if index < 0 || site == n.config.Self {
		return nil, fmt.Errorf("bridge: no other site is named %q", site)
	}
	return n.node.Dial(ctx, index, service)
}

// Listener yields the connections that other sites dial, from the time of Join. Every
// call returns the same one. Once it is closed, such connections are refused.
func (n *Node) Listener() net.Listener { return n.listener }

// Close waits, for as long as ctx allows, until all that was written has reached
// the other sites. It then tells them that this one has left, and ends all its connections.
func (n *Node) Close(ctx context.Context) error {
	defer n.stop()
	return n.node.Close(ctx)
}
