package nat

import (
	"io"
	"net"
	"testing"
)

func TestOnlyFINIsAHangUp(t *testing.T) {
	listener, err := ListenTCP("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	for want, end := range map[bool]func(*net.TCPConn){true: func(c *net.TCPConn) { c.Close() }, false: Reset} {
		near, err := DialTCP(t.Context(), listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		defer near.Close()
		far, err := listener.AcceptTCP()
		if err != nil {
			t.Fatal(err)
		}
		end(far)
		_, _ = io.Copy(io.Discard, near) // takes the error of a reset, as a writer might
		if _, err := near.Read(make([]byte, 1)); HungUp(near, err) != want {
			t.Errorf("after %v, HungUp is not %v", err, want)
		}
	}
}
