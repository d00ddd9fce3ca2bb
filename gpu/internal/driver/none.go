//go:build !cuda

package driver

import "fmt"

var errPureGo = fmt.Errorf("%w: this program was built without CUDA; build it with `make cuda` (-tags cuda)", ErrUnavailable)

// Devices lists the GPUs.
func Devices() ([]Properties, error) { return nil, errPureGo }

// Open opens one of Devices.
func Open(int) (Context, error) { return nil, errPureGo }
