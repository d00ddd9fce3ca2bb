package nat

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/netip"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/gompirun/gompi/bridge/internal/jobkey"
)

func TestQUICGoesOnWhenOffloadsFail(t *testing.T) {
	for _, errno := range []syscall.Errno{syscall.EINVAL, syscall.EMSGSIZE, syscall.EOPNOTSUPP} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		var refused atomic.Int32
		var sockets [2]*Socket
		for i := range sockets {
			s, err := Open(netip.MustParseAddr("127.0.0.1"), 0)
			if err != nil {
				t.Fatal(err)
			}
			s.QUIC.Conn.(*fallbackConn).write = func(b, oob []byte, addr *net.UDPAddr) (int, int, error) {
				if plain, _ := withoutOffloads(oob); len(plain) < len(oob) {
					refused.Add(1)
					return 0, 0, errno
				}
				return s.conn.WriteMsgUDP(b, oob, addr)
			}
			s.Start()
			defer s.Close()
			sockets[i] = s
		}
		config := jobkey.New().LaneTLS()
		listener, err := sockets[1].QUIC.Listen(config, nil)
		if err != nil {
			t.Fatal(err)
		}
		conn, err := sockets[0].QUIC.Dial(ctx, listener.Addr(), config, nil)
		if err != nil {
			t.Fatal(err)
		}
		data := bytes.Repeat([]byte("0123456789"), 30_000)
		go func() {
			if out, err := conn.OpenUniStream(); err == nil {
				_, _ = out.Write(data)
				out.Close()
			}
		}()
		var in *quic.ReceiveStream
		if conn, err := listener.Accept(ctx); err != nil {
			t.Fatal(err)
		} else if in, err = conn.AcceptUniStream(ctx); err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(in); !bytes.Equal(got, data) {
			t.Errorf("with %v, %d bytes arrived (%v)", errno, len(got), err)
		}
		if n := refused.Load(); n == 0 || n > 8 {
			t.Errorf("with %v, the offloads were tried %d times", errno, n)
		}
	}
}
