package lan

import (
	"errors"
	"fmt"
	"syscall"
)

// Explain adds the limit and the remedy to an error that says that something ran out.
func Explain(err error) error {
	switch {
	case errors.Is(err, syscall.EMFILE):
		var limit syscall.Rlimit
		_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) // it fails only for an unknown resource
		return fmt.Errorf("%w (all %d descriptors are in use: raise ulimit -n)", err, limit.Cur)
	case errors.Is(err, syscall.ENFILE):
		return fmt.Errorf("%w (the host has no descriptors left: raise the sysctl fs.file-max)", err)
	case errors.Is(err, syscall.EADDRNOTAVAIL):
		return fmt.Errorf("%w (the host may have no ports left: widen the sysctl net.ipv4.ip_local_port_range)", err)
	}
	return err
}
