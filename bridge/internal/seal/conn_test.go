package seal

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/gompirun/gompi/bridge/internal/jobkey"
)

// A tap is a connection whose test can take over either direction.
type tap struct {
	net.Conn
	in  io.Reader
	out io.Writer
}

func (t *tap) Read(p []byte) (int, error)  { return t.in.Read(p) }
func (t *tap) Write(p []byte) (int, error) { return t.out.Write(p) }

// session returns two ends after their handshake. What the client writes then stays in wire, from which both read.
func session(t testing.TB) (client, server *Conn, wire *bytes.Buffer) {
	a, b := net.Pipe()
	config, near, far := jobkey.New().LaneTLS(), &tap{a, a, a}, &tap{b, b, b}
	client, server = New(near, config, true), New(far, config, false)
	done := make(chan error)
	go func() { done <- server.Handshake() }()
	if err := errors.Join(client.Handshake(), <-done); err != nil {
		t.Fatal(err)
	}
	wire = &bytes.Buffer{}
	near.out, near.in, far.in = wire, wire, wire
	client.StartFrames()
	server.StartFrames()
	return client, server, wire
}

func allocate(size int) []byte { return make([]byte, size) }

func expectFrames(t *testing.T, c *Conn, frames ...[]byte) {
	t.Helper()
	for i, want := range frames {
		if got, _, err := c.ReadFrame(allocate); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("frame %d, of %d bytes, came with %d: %v", i, len(want), len(got), err)
		}
	}
}

func TestFramesFollowTLSHoweverTheyArrive(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	frames := [][]byte{{}, bytes.Repeat([]byte("secret"), 9), make([]byte, MaxFrame)}
	for range 40 {
		frames = append(frames, make([]byte, random.Uint64()%MaxFrame))
		_, _ = random.Read(frames[len(frames)-1])
	}
	for i, arrival := range []func(io.Reader) io.Reader{func(r io.Reader) io.Reader { return r }, iotest.HalfReader, iotest.OneByteReader} {
		frames = frames[:[]int{len(frames), 10, 2}[i]] // fewer for the slower readers
		client, server, wire := session(t)
		server.raw.(*tap).in = arrival(wire)
		_, _ = client.Write([]byte("verdict"))
		if err := client.WriteFrames(frames); err != nil || bytes.Contains(wire.Bytes(), []byte("secret")) {
			t.Fatalf("the frames are not sealed: %v", err)
		}
		if n, err := server.Read(make([]byte, 100)); n != len("verdict") || err != nil {
			t.Fatalf("TLS delivered %d bytes: %v", n, err)
		}
		expectFrames(t, server, frames...)
	}
}

func TestKeysChangeInStep(t *testing.T) {
	client, server, _ := session(t)
	frames := [][]byte{{1}, {2}, {3}}
	_ = client.WriteFrames(frames)
	expectFrames(t, server, frames...)
	first := client.sealing.iv
	client.sealing.count, server.opening.count = recordsPerKey-1, recordsPerKey-1
	_ = client.WriteFrames(frames)
	if expectFrames(t, server, frames...); client.sealing.iv == first {
		t.Error("the key has not changed")
	}
}

func TestOnlyWhatWasSentIsAccepted(t *testing.T) {
	const size = headerSize + 3 + tagSize
	changes := map[string]func(records []byte) []byte{
		"repeated": func(r []byte) []byte { return slices.Concat(r[:size], r) },
		"dropped":  func(r []byte) []byte { return r[size:] },
		"too long": func([]byte) []byte { return []byte{23, 3, 3, 255, 255} },
		"empty":    func([]byte) []byte { return []byte{23, 3, 3, 0, 0} },
	}
	for i := range size {
		changes["byte "+string(rune('a'+i))] = func(r []byte) []byte { r[i] ^= 1; return append(r, make([]byte, 512)...) }
	}
	for name, change := range changes {
		client, server, wire := session(t)
		_ = client.WriteFrames([][]byte{[]byte("one"), []byte("two")})
		*wire = *bytes.NewBuffer(change(wire.Bytes()))
		if name == "repeated" {
			expectFrames(t, server, []byte("one"))
		}
		if frame, _, err := server.ReadFrame(allocate); !errors.Is(err, ErrDamaged) {
			t.Errorf("%s: got %q, %v", name, frame, err)
		}
	}
	client, _, _ := session(t)
	_ = client.WriteFrames([][]byte{[]byte("echo")})
	if frame, _, err := client.ReadFrame(allocate); !errors.Is(err, ErrDamaged) {
		t.Errorf("an end took its own frame: %q, %v", frame, err)
	}
}

func FuzzRecords(f *testing.F) {
	f.Add(append([]byte{23, 3, 3, 0, 17}, make([]byte, 17)...))
	_, server, wire := session(f)
	f.Fuzz(func(t *testing.T, raw []byte) {
		*wire, server.unread = *bytes.NewBuffer(raw), nil
		if frame, _, err := server.ReadFrame(allocate); err == nil {
			t.Errorf("accepted %q", frame)
		}
	})
}
