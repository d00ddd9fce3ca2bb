//go:build !linux

package nat

func tune(int) {}

// HasBBR reports whether this user's TCP connections can use BBR.
func HasBBR() bool { return false }

func ttlControl(int) []byte { return nil }
