//go:build !linux

package nat

import "net"

func tune(int) {}

func withFallback(conn *net.UDPConn) net.PacketConn { return conn }

// HasBBR reports whether this user's TCP connections can use BBR.
func HasBBR() bool { return false }

func ttlControl(int) []byte { return nil }
