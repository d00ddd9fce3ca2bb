package gateway

import (
	"io"
	"slices"
	"testing"

	frames "github.com/gompirun/gompi/internal/transport/gateway"
	"github.com/gompirun/gompi/internal/wire"
)

type fakeReader struct {
	left, taken int
	ready       func()
	closed      bool
}

func (r *fakeReader) OnReady(ready func()) { r.ready = ready; ready() }
func (r *fakeReader) Release()             { r.taken = 0 }
func (r *fakeReader) Close()               { r.closed = true }

func (r *fakeReader) Take(into [][]byte, limit int) ([][]byte, error) {
	if r.left == 0 {
		return into, io.EOF
	}
	r.taken = min(r.left, limit)
	r.left -= r.taken
	r.ready()
	return append(into, make([]byte, r.taken)), nil
}

func TestBulkDelaysAnotherSenderByOneBatch(t *testing.T) {
	bell := make(chan struct{}, 1)
	in, bulk, small := newInbound(bell), &fakeReader{left: 3 * batchSize}, &fakeReader{left: 8}
	in.add(wire.Addr{Rank: 1}, bulk)
	in.add(wire.Addr{Rank: 2}, small)
	var got []frames.Header
	for b := new(batch); len(bell) > 0; b.release() {
		<-bell
		in.collect(b)
		got = append(got, headers(t, b.headers)...)
	}
	large := frames.Header{Kind: frames.Data, Count: batchSize, Peer: wire.Addr{Rank: 1}}
	if want := []frames.Header{large, {Kind: frames.Data, Count: 8, Peer: wire.Addr{Rank: 2}}, large, large}; !slices.Equal(got, want) {
		t.Errorf("the rank got %v", got)
	}
	if !bulk.closed || !small.closed || bulk.taken+small.taken > 0 || len(in.streams) > 0 {
		t.Error("streams that have ended are still held")
	}
}

func TestStreamsToARankThatHasGoneAreStopped(t *testing.T) {
	in, early, late := newInbound(make(chan struct{}, 1)), &fakeReader{left: 1}, &fakeReader{left: 1}
	in.add(wire.Addr{}, early)
	in.close()
	in.add(wire.Addr{}, late)
	var b batch
	if in.collect(&b) || b.size > 0 || !early.closed || !late.closed {
		t.Errorf("the streams are %+v and %+v", early, late)
	}
}
