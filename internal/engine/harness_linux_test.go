package engine

import (
	"testing"

	"github.com/gompirun/gompi/internal/hostmem"
	"github.com/gompirun/gompi/internal/transport"
	"github.com/gompirun/gompi/internal/transport/poller"
	"github.com/gompirun/gompi/internal/transport/shm"
	"github.com/gompirun/gompi/internal/wire"
)

func openMailbox(t testing.TB, r *rank, secret []byte, neighbours int, watcher *poller.Poller) (transport.Transport, transport.Source) {
	memory := must(hostmem.Listen(r.config.Self, secret, func(wire.Addr) bool { return true }))
	mailbox := must(shm.New(r.config.Self, memory, neighbours, r, watcher))
	t.Cleanup(mailbox.Close)
	serve(t, func() error { return memory.Serve(t.Context()) })
	return mailbox, mailbox
}
