package scatter

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"testing"
	"time"
)

func connected(t *testing.T) (a, b *Conn) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	near, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	far, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { near.Close(); far.Close() })
	return New(near), New(far)
}

// cut divides data at random, into more buffers than one call takes. Some are empty.
func cut(data []byte, seed uint64) (buffers [][]byte) {
	for random := rand.New(rand.NewPCG(seed, 0)); len(data) > 0; {
		n := min(random.IntN(3)*random.IntN(5000), len(data))
		buffers, data = append(buffers, data[:n]), data[n:]
	}
	return buffers
}

func TestBytesArriveHoweverTheyAreDivided(t *testing.T) {
	a, b := connected(t)
	sent, got := make([]byte, 8<<20), make([]byte, 8<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(sent)
	go func() {
		defer a.Close()
		if n, err := a.WriteBuffers(cut(sent, 1)); n != len(sent) || err != nil {
			t.Errorf("wrote %d bytes: %v", n, err)
		}
	}()
	for room := cut(got, 2); len(room) > 0; {
		n, err := b.ReadBuffers(room)
		if err != nil {
			t.Fatal(err)
		}
		room = Skip(room, n)
	}
	if _, err := b.Read(make([]byte, 1)); !errors.Is(err, io.EOF) || !bytes.Equal(got, sent) {
		t.Errorf("the bytes differ, or their end is %v", err)
	}
}

func TestDeadlinesAndCloseHold(t *testing.T) {
	a, _ := connected(t)
	_ = a.SetReadDeadline(time.Now().Add(time.Millisecond))
	if _, err := a.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("Read returned %v", err)
	}
	time.AfterFunc(10*time.Millisecond, func() { a.Close() })
	if _, err := a.Write(make([]byte, 64<<20)); !errors.Is(err, net.ErrClosed) {
		t.Errorf("Write returned %v", err)
	}
}
