package nat

import (
	"encoding/binary"
	"unsafe"

	"golang.org/x/sys/unix"
)

// unsentLimit keeps data out of the socket until it can soon be sent, so that it stays free to take another lane.
const unsentLimit = 128 << 10

// tune asks for BBR, which the kernel may lack or reserve for root; the socket works either way.
func tune(fd int) {
	_ = unix.SetsockoptString(fd, unix.IPPROTO_TCP, unix.TCP_CONGESTION, "bbr")
	_ = unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_NOTSENT_LOWAT, unsentLimit)
}

// HasBBR reports whether this user's TCP connections can use BBR.
func HasBBR() bool {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	return unix.SetsockoptString(fd, unix.IPPROTO_TCP, unix.TCP_CONGESTION, "bbr") == nil
}

// ttlControl returns the control message that gives one IPv4 packet a time to live.
func ttlControl(ttl int) []byte {
	const size = 4
	control := make([]byte, unix.CmsgSpace(size))
	header := (*unix.Cmsghdr)(unsafe.Pointer(&control[0]))
	header.Level, header.Type = unix.IPPROTO_IP, unix.IP_TTL
	header.SetLen(unix.CmsgLen(size))
	binary.NativeEndian.PutUint32(control[unix.CmsgLen(0):], uint32(ttl))
	return control
}
