package hostmem

import (
	"bytes"
	"crypto/rand"
	"strings"
	"testing"

	"github.com/gompirun/gompi/internal/wire"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func startHosts(t *testing.T) (owner, other *Host) {
	secret := []byte(rand.Text())
	owner, other = must(Listen(wire.Addr{}, secret, nil)), must(Listen(wire.Addr{Rank: 1}, secret, nil))
	served := make(chan error)
	go func() { served <- owner.Serve(t.Context()) }()
	t.Cleanup(func() {
		if other.Close(); <-served != nil {
			t.Error("serving failed")
		}
	})
	return owner, other
}

func TestSegmentOutlivesItsOwnersView(t *testing.T) {
	var heap Heap
	owner, other := startHosts(t)
	for name, pair := range map[string][2]Memory{"processes": {owner, other}, "goroutines": {heap.View(nil), heap.View(nil)}} {
		made := must(pair[0].Create(10_000))
		opened := must(pair[1].Open(t.Context(), wire.Addr{}, made.ID))
		made.Bytes[9_999] = 7
		if made.Close(); len(opened.Bytes) != 10_000 || opened.Bytes[9_999] != 7 || SpanOf(opened.Bytes).Address%4096 != 0 {
			t.Errorf("%s: the views differ", name)
		}
		opened.Close()
		if _, err := pair[1].Open(t.Context(), wire.Addr{}, made.ID); err == nil || !strings.Contains(err.Error(), "released") {
			t.Errorf("%s: opening it again gave %v", name, err)
		}
	}
}

func TestCopiesOfManyAndLongSpans(t *testing.T) {
	_, other := startHosts(t)
	process, memory := must(other.Process(t.Context(), wire.Addr{})), must(other.Create(3*maxBytes))
	defer memory.Close()
	rand.Read(memory.Bytes[:1<<20])
	var (
		spans []Span
		want  []byte
	)
	for i := range 3 * maxSpans {
		piece := memory.Bytes[i*100:][:i%50]
		if i == 1500 {
			piece = memory.Bytes[1:]
		}
		spans, want = append(spans, SpanOf(piece)), append(want, piece...)
	}
	got := make([]byte, len(want))
	if err := process.Read(got, spans...); err != nil || !bytes.Equal(got, want) {
		t.Errorf("wrong bytes (%v)", err)
	}
	if err := process.Write([]byte("ab"), SpanOf(memory.Bytes[5:6]), SpanOf(memory.Bytes[2:3])); err != nil || memory.Bytes[5] != 'a' || memory.Bytes[2] != 'b' {
		t.Errorf("wrong bytes written (%v)", err)
	}
	if process.Read(got[:8], Span{Address: 8, Length: 8}) == nil {
		t.Error("read from nowhere")
	}
}
