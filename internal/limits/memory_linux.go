package limits

import "golang.org/x/sys/unix"

func physicalMemory() uint64 {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info)                          // it fails only for a bad pointer
	return uint64(info.Totalram) * uint64(info.Unit) //nolint:unconvert // 32 bits on some systems
}
