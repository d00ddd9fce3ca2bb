//go:build !cgo || !linux

package cudaptr

import "github.com/gompirun/gompi/internal/device"

// Find returns nil, since this build cannot call the driver.
func Find(uintptr) device.Memory { return nil }

// Suspicion returns the address of a pointer to a zero.
func Suspicion() **uintptr { return new(new(uintptr)) }

// Supported returns false, since this build cannot call the driver.
func Supported() bool { return false }
