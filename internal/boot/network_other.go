//go:build !linux

package boot

import "errors"

func canShareMemory() bool { return false }

func (*network) openSharedMemory(int, bool) error { return errors.ErrUnsupported }
