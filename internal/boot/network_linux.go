package boot

import (
	"context"

	"github.com/gompirun/gompi/internal/hostmem"
	"github.com/gompirun/gompi/internal/transport/shm"
)

func canShareMemory() bool { return hostmem.Usable() }

func (n *network) openSharedMemory(neighbours int, supervised bool) error {
	r := n.rank
	memory, err := hostmem.Listen(r.Self, []byte(n.layout.Secret), n.near)
	if err != nil {
		return err
	}
	n.releases = append(n.releases, memory.Close)
	mailbox, err := shm.New(r.Self, memory, neighbours, r.Engine, n.poller)
	if err != nil {
		return err
	}
	r.Memory, n.sameHost = memory, mailbox
	n.sources = append(n.sources, mailbox)
	n.loops = append(n.loops, memory.Serve)
	n.releases = append(n.releases, mailbox.Close)
	if !supervised {
		n.loops = append(n.loops, func(ctx context.Context) error {
			mailbox.WatchNeighbours(ctx)
			return nil
		})
	}
	return nil
}
