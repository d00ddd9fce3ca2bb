//go:build !linux

package shm

import (
	"context"
	"errors"
	"net"

	"github.com/gompirun/gompi/internal/wire"
)

// Supported is false: ranks of one host use TCP here.
const Supported = false

// Listen fails.
func Listen(string) (net.Listener, error) { return nil, errors.ErrUnsupported }

// Connect fails.
func (*Transport) Connect(context.Context, wire.Addr) error { return errors.ErrUnsupported }

// Serve fails.
func (*Transport) Serve(context.Context, net.Listener) error { return errors.ErrUnsupported }
