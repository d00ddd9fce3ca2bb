//go:build !linux

package engine

import (
	"testing"

	"github.com/gompirun/gompi/internal/transport"
	"github.com/gompirun/gompi/internal/transport/poller"
)

func openMailbox(t testing.TB, _ *rank, _ []byte, _ int, _ *poller.Poller) (transport.Transport, transport.Source) {
	t.Skip("needs Linux")
	return nil, nil
}
