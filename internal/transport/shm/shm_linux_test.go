package shm

import (
	"bytes"
	"crypto/rand"
	"testing"

	"github.com/gompirun/gompi/internal/hostmem"
	"github.com/gompirun/gompi/internal/transport"
	"github.com/gompirun/gompi/internal/transport/poller"
	"github.com/gompirun/gompi/internal/wire"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// rank stands in for an engine.
type rank struct {
	*Transport
	t       *testing.T
	readers map[uint32]*reader
	writer  *writer
}

func (r *rank) Attach(peer wire.Addr, in transport.Reader, out transport.Writer) {
	if in != nil {
		r.readers[peer.Rank] = in.(*reader)
	} else {
		r.writer = out.(*writer)
		r.t.Cleanup(out.Close)
	}
}

func (r *rank) Broken(_ wire.Addr, cause error) { r.t.Error(cause) }
func (*rank) Ready(wire.Addr)                   {}
func (*rank) Wake()                             {}

// startSenders returns rank 0, and others that have connected to it, as on a host of 256.
func startSenders(t *testing.T, n int) (*rank, []*rank) {
	secret, watcher := []byte(rand.Text()), must(poller.New())
	t.Cleanup(watcher.Close)
	ranks := make([]*rank, 1+n)
	for i := range ranks {
		self := wire.Addr{Rank: uint32(i)}
		r, memory := &rank{t: t, readers: map[uint32]*reader{}}, must(hostmem.Listen(self, secret, nil))
		r.Transport, ranks[i] = must(New(self, memory, 255, r, watcher)), r
		t.Cleanup(r.Close)
		t.Cleanup(memory.Close)
		if i == 0 {
			go memory.Serve(t.Context()) //nolint:errcheck // its failure shows in Connect
		} else if err := r.Connect(t.Context(), wire.Addr{}); err != nil {
			t.Fatal(err)
		}
	}
	return ranks[0], ranks[1:]
}

func (r *rank) readAll(sender *rank) (all []byte) {
	r.Poll()
	for in := r.readers[sender.self.Rank]; in != nil; {
		chunk := must(in.Read(nil))
		if len(chunk) == 0 {
			break
		}
		all = append(all, chunk...)
	}
	return all
}

func TestSenderThatStopsHalfWayBlocksNobody(t *testing.T) {
	receiver, senders := startSenders(t, 2)
	stopped, other := senders[0], senders[1]
	room := stopped.writer.Reserve(100)
	other.writer.ringless = true
	message := bytes.Repeat([]byte("gompi"), 1000)
	for range 4 * cellCount {
		if n := must(other.writer.Write(nil, message)); n != len(message) || !bytes.Equal(receiver.readAll(other), message) {
			t.Fatalf("wrote %d bytes, or read wrong ones", n)
		}
	}
	copy(room, message)
	if stopped.writer.Commit(nil, room); !bytes.Equal(receiver.readAll(stopped), message[:100]) {
		t.Error("its own bytes were lost when it went on")
	}
}

func TestRingsGoToTheFirstBusySenders(t *testing.T) {
	receiver, senders := startSenders(t, crowdedRings+2)
	for i, sender := range senders {
		for round := range 2 * writesForRing {
			message := bytes.Repeat([]byte{byte(round)}, 1+round%7*100)
			if must(sender.writer.Write(nil, message)); !bytes.Equal(receiver.readAll(sender), message) {
				t.Fatalf("sender %d, round %d: wrong bytes", i, round)
			}
		}
		if hasRing := sender.writer.slots != nil; hasRing != (i < crowdedRings) {
			t.Errorf("sender %d has a ring: %v", i, hasRing)
		}
	}
}

func TestMailboxesOfAHostGrowWithItsRanks(t *testing.T) {
	for _, ranks := range []int{64, 256, 512} {
		if each := layoutFor(ranks - 1).size(); each >= 2<<20 {
			t.Errorf("each of %d ranks may take %d bytes", ranks, each)
		}
	}
}

func TestPendingShareIsSettledWithoutBlocking(t *testing.T) {
	receiver, senders := startSenders(t, 1)
	must(senders[0].writer.Write(nil, []byte{1}))
	receiver.readAll(senders[0])
	in, state := receiver.readers[1], &receiver.own.share.state
	in.fetch.halfRead = true
	for _, step := range []struct {
		state uint64
		want  transport.Outcome
	}{{shareTaken, transport.FetchPending}, {shareWritten, transport.Fetched}, {shareNone, transport.FetchFailed}} {
		if state.Store(step.state); in.Settle() != step.want {
			t.Errorf("in state %d it is %d", step.state, in.Settle())
		}
	}
	state.Store(shareWritten)
	if senders[0].writer.Recall(); in.Settle() != transport.FetchFailed {
		t.Error("a recalled loan was taken as fetched")
	}
}
