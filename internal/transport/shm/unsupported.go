//go:build !linux

package shm

import (
	"context"
	"errors"
	"net"

	"github.com/gompirun/gompi/internal/wire"
)

// Domain is empty: ranks of one host use TCP here.
func Domain() string { return "" }

// Listen fails, since Domain is empty.
func Listen(string) (net.Listener, error) { return nil, errors.ErrUnsupported }

// Connect fails, since Domain is empty.
func (*Transport) Connect(context.Context, wire.Addr) error { return errors.ErrUnsupported }

// Serve fails, since Domain is empty.
func (*Transport) Serve(context.Context, net.Listener) error { return errors.ErrUnsupported }
