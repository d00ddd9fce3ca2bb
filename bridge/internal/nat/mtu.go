package nat

import (
	"context"
	"errors"
	"net/netip"
	"os"
	"slices"
	"sync"
	"time"
)

// LeastMTU is the least that a path must carry. Every packet between sites stays within it, over TCP
// too, which costs under 1% and needs no discovery on paths that drop larger ones without a word.
const LeastMTU = 1280

// segmentSize is the TCP segment that fills a packet of mtu bytes, or 0 for the system's choice on loopback.
func segmentSize(to netip.Addr, mtu int) int {
	switch {
	case to.IsLoopback():
		return 0
	case to.Unmap().Is4():
		return mtu - 40
	}
	return mtu - 60
}

// BlackHoleMTU returns about the MTU of the way to a node or relay if that drops larger packets silently, and otherwise 0.
// It tries the usual sizes at once. Both kinds of server hang up on a stream of zeros, which shows that it has arrived.
func BlackHoleMTU(ctx context.Context, server netip.AddrPort, rtt time.Duration) int {
	if server.Addr().IsLoopback() {
		return 0
	}
	sizes := []int{1500, 1492, 1480, 1460, 1440, 1420, 1400, 1380, 1350, 1320, LeastMTU}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second+10*rtt) // enough to repair a chance loss
	defer cancel()
	passes := make([]bool, len(sizes))
	var trying sync.WaitGroup
	for i, mtu := range sizes {
		trying.Go(func() {
			if passes[i] = isAnswered(ctx, server, mtu); passes[i] && i == 0 {
				cancel()
			}
		})
	}
	trying.Wait()
	if i := slices.Index(passes, true); i > 0 {
		return sizes[i]
	}
	return 0
}

func isAnswered(ctx context.Context, server netip.AddrPort, mtu int) bool {
	conn, err := dialFrom(ctx, nil, server.String(), mtu)
	if err != nil {
		return false
	}
	defer Reset(conn)
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })()
	if _, err = conn.Write(make([]byte, mtu)); err == nil {
		_, err = conn.Read(make([]byte, 1))
	}
	return !errors.Is(err, os.ErrDeadlineExceeded)
}
