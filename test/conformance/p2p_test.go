package conformance

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/gompirun/gompi/mpi"
)

// large is a number of int64s that no transport of a cluster sends eagerly.
const large = 40_000

var pointToPointRules = []rule{
	{"p2p/every size and form goes round a ring", 1, func(c *mpi.Comm) {
		left, right := neighbours(c)
		for i, n := range []int{0, 1, 7, 513, large} {
			for from := range forms {
				out, in := from.array(ramp(n, c.Rank())), ((from + form(i)) % forms).blank(n+2)
				status := get(c.Sendrecv(out.Buffer, right, n, in.Buffer, left, n))
				equal(status, mpi.Status{Source: left, Tag: n, Count: n, Bytes: 8 * n})
				equal(in.values(), append(ramp(n, left), gap, gap))
			}
		}
	}},
	{"p2p/Sendrecv of one buffer replaces it", 1, func(c *mpi.Comm) {
		left, right := neighbours(c)
		for f := range forms {
			a := f.array(ramp(large/4, c.Rank()))
			get(c.Sendrecv(a.Buffer, right, 0, a.Buffer, left, 0))
			equal(a.values(), ramp(large/4, left))
		}
	}},
	{"p2p/a random program matches in the model's order", 1, func(c *mpi.Comm) {
		for seed := range uint64(4) {
			randomMessages(c, seed)
			must(c.Barrier())
		}
	}},
	{"p2p/communicators do not see each other's messages", 1, func(c *mpi.Comm) {
		left, right := neighbours(c)
		other := get(c.Dup())
		sends := []mpi.Request{other.Isend(mpi.Slice([]int{1}), right, 0), c.Isend(mpi.Slice([]int{2}), right, 0)}
		must(c.Barrier())
		var v int
		get(c.Recv(mpi.Value(&v), mpi.AnySource, mpi.AnyTag))
		equal(v, 2)
		get(other.Recv(mpi.Value(&v), left, 0))
		equal(v, 1)
		must(mpi.WaitAll(sends...))
		must(other.Free())
	}},
	{"p2p/ProcNull does nothing", 1, func(c *mpi.Comm) {
		v, null := 5, mpi.Status{Source: mpi.ProcNull, Tag: mpi.AnyTag}
		must(c.Ssend(mpi.Value(&v), mpi.ProcNull, 0))
		equal(get(c.Recv(mpi.Value(&v), mpi.ProcNull, 3)), null)
		equal(get(c.Probe(mpi.ProcNull, 3)), null)
		m, _, err := c.Mprobe(mpi.ProcNull, 3)
		must(err)
		equal(get(m.Recv(mpi.Value(&v))), null)
		equal(v, 5)
	}},
	{"p2p/a truncated message is consumed and fails only its receiver", 1, func(c *mpi.Comm) {
		left, right := neighbours(c)
		for i, n := range []int{10, large, 10, large} {
			first, second := c.Isend(mpi.Slice(ramp(n, 0)), right, 4), c.Isend(mpi.Slice(ramp(1, 9)), right, 4)
			in := form(i).blank(3)
			status, err := c.Recv(in.Buffer, left, 4)
			e := fails(err, mpi.ErrTruncate)
			equal([]int{e.Peer, e.Tag, e.Sent, e.Room, status.Count}, []int{left, 4, 8 * n, 24, 3})
			equal(in.values(), ramp(3, 0))
			equal(get(c.Recv(in.Buffer, left, 4)).Count, 1)
			must(mpi.WaitAll(first, second))
		}
	}},
	{"p2p/elements must match, and bytes match any", 1, func(c *mpi.Comm) {
		left, right := neighbours(c)
		out := mpi.Slice([]float32{1, 2, 3})
		mentions(fails(errorOf(c.Sendrecv(out, right, 0, mpi.Slice(make([]int32, 3)), left, 0)), mpi.ErrType), "float32", "int32")
		equal(get(c.Sendrecv(out, right, 0, mpi.Slice(make([]byte, 20)), left, 0)).Count, 12)
		equal(get(c.Sendrecv(out, right, 0, mpi.Slice(make([][2]float32, 2)), left, 0)).Count, mpi.Undefined)
	}},
	{"p2p/Ssend completes only on a match", 1, func(c *mpi.Comm) {
		left, right := neighbours(c)
		send := c.Issend(nothing, right, 0)
		get(c.Probe(left, 0))
		must(c.Barrier())
		_, done, _ := send.Test()
		expect(!done, "Issend completed with no receive")
		must(c.Barrier())
		get(c.Recv(nothing, left, 0))
		get(send.Wait())
	}},
	{"p2p/a probe describes a message and leaves it", 1, func(c *mpi.Comm) {
		left, right := neighbours(c)
		_, found, err := c.Iprobe(mpi.AnySource, 8)
		expect(!found && err == nil, "Iprobe found a message that nobody sent: %v", err)
		send := c.Isend(mpi.Slice(ramp(large, 0)), right, 7)
		want := mpi.Status{Source: left, Tag: 7, Count: large, Bytes: 8 * large}
		equal(get(c.Probe(mpi.AnySource, mpi.AnyTag)), want)
		status, found, _ := c.Iprobe(left, 7)
		expect(found && status == want, "Iprobe gave %+v", status)
		got, status, err := mpi.RecvSlice[int64](c, left, 7)
		must(err)
		equal(status, want)
		equal(got, ramp(large, 0))
		get(send.Wait())
	}},
	{"p2p/Mprobe takes a message out of the matching", 1, func(c *mpi.Comm) {
		left, right := neighbours(c)
		sends := []mpi.Request{c.Isend(mpi.Slice([]int{1}), right, 0), c.Isend(mpi.Slice([]int{2}), right, 0)}
		var m *mpi.Message
		for err := error(nil); m == nil; must(err) {
			time.Sleep(time.Millisecond)
			m, _, err = c.Improbe(left, 0)
		}
		var first, second int
		get(c.Recv(mpi.Value(&second), left, 0))
		get(m.Recv(mpi.Value(&first)))
		equal([]int{first, second}, []int{1, 2})
		fails(errorOf(m.Recv(mpi.Value(&first))), mpi.ErrArg)
		must(mpi.WaitAll(sends...))
	}},
	{"p2p/goroutines share a communicator", 1, func(c *mpi.Comm) {
		left, right := neighbours(c)
		var workers sync.WaitGroup
		for tag := range 4 {
			workers.Go(func() {
				for i := range 20 {
					out, in := 100*tag+i, 0
					get(c.Sendrecv(mpi.Value(&out), right, tag, mpi.Value(&in), left, tag))
					equal(in, out)
				}
			})
		}
		workers.Wait()
	}},
	{"p2p/a deadline withdraws a receive cleanly", 1, func(c *mpi.Comm) {
		left, right := neighbours(c)
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Millisecond)
		defer cancel()
		var late, onTime int
		err := errorOf(c.WithContext(ctx).Recv(mpi.Value(&late), left, 0))
		fails(err, context.DeadlineExceeded)
		fails(err, mpi.ErrOther)
		fails(errorOf(c.WithContext(ctx).Probe(left, 0)), context.DeadlineExceeded)
		must(c.Barrier())
		get(c.Sendrecv(mpi.Slice([]int{3}), right, 0, mpi.Value(&onTime), left, 0))
		equal([]int{late, onTime}, []int{0, 3})
	}},
	{"p2p/bad arguments are refused", 1, func(c *mpi.Comm) {
		mentions(fails(c.Send(nothing, -1, 0), mpi.ErrRank), "Send", "-1")
		fails(c.Send(nothing, c.Size(), 0), mpi.ErrRank)
		fails(c.Send(nothing, mpi.AnySource, 0), mpi.ErrRank)
		fails(c.Send(nothing, 0, mpi.AnyTag), mpi.ErrTag)
		fails(c.Send(nothing, 0, mpi.MaxTag+1), mpi.ErrTag)
		fails(errorOf(c.Recv(nothing, -1, 0)), mpi.ErrRank)
		fails(errorOf(c.Irecv(nothing, 0, -1).Wait()), mpi.ErrTag)
		fails(errorOf(c.Probe(c.Size(), 0)), mpi.ErrRank)
		mentions(fails(c.Send(mpi.Slice([]string{"x"}), 0, 0), mpi.ErrType), "string", "SendGob")
		fails(c.Send(mpi.Value[int](nil), 0, 0), mpi.ErrBuffer)
		get(c.Sendrecv(nothing, c.Rank(), mpi.MaxTag, nothing, c.Rank(), mpi.MaxTag))
	}},
	{"p2p/gob carries any value", 2, func(c *mpi.Comm) {
		type tree struct {
			Name     string
			Children map[int]*tree
		}
		want := &tree{"root", map[int]*tree{1: {Name: "leaf"}}}
		switch c.Rank() {
		case 0:
			must(mpi.SendGob(c, want, c.Size()-1, 0))
			must(mpi.SendGob(c, "text", c.Size()-1, 0))
			equal(get(mpi.BcastGob(c, want, 0)), want)
			return
		case c.Size() - 1:
			got, _, err := mpi.RecvGob[*tree](c, 0, 0)
			must(err)
			equal(got, want)
			_, _, err = mpi.RecvGob[int](c, 0, 0)
			fails(err, mpi.ErrType)
		}
		equal(get(mpi.BcastGob[*tree](c, nil, 0)), want)
	}},
}

type message struct{ id, source, tag, length int }

// inbox is the model of matching: a receive takes the earliest message of some source that fits its tag.
type inbox []message

func (box *inbox) take(source, tag int) message {
	i := slices.IndexFunc(*box, func(m message) bool { return m.source == source && (tag == mpi.AnyTag || m.tag == tag) })
	expect(i >= 0, "the model has no message from %d with tag %d", source, tag)
	m := (*box)[i]
	*box = slices.Delete(*box, i, i+1)
	return m
}

func (m message) check(status mpi.Status, got []int64) {
	equal(status, mpi.Status{Source: m.source, Tag: m.tag, Count: m.length, Bytes: 8 * m.length})
	expect(slices.Equal(got[:m.length], ramp(m.length, m.id)), "message %d overtook %+v", got[0], m)
}

// randomMessages has every rank draw the same traffic. Each receives half of its
// share through requests that it posts ahead, and the rest with wildcards.
func randomMessages(c *mpi.Comm, seed uint64) {
	const longest = 9000
	shared, own := rand.New(rand.NewPCG(seed, 0)), rand.New(rand.NewPCG(seed, uint64(1+c.Rank())))
	var box inbox
	var sends []func() mpi.Request
	for id := range 16 * c.Size() {
		m := message{id, shared.IntN(c.Size()), shared.IntN(3), []int{1, 1, 2, 300, longest}[shared.IntN(5)]}
		dest, send := shared.IntN(c.Size()), []func(mpi.Buffer, int, int) mpi.Request{c.Isend, c.Isend, c.Issend}[shared.IntN(3)]
		if dest == c.Rank() {
			box = append(box, m)
		}
		if m.source == c.Rank() {
			sends = append(sends, func() mpi.Request { return send(mpi.Slice(ramp(m.length, m.id)), dest, m.tag) })
		}
	}
	pattern := func() (source, tag int) {
		m := box[own.IntN(len(box))]
		return m.source, []int{m.tag, mpi.AnyTag}[own.IntN(2)]
	}

	var checks []func()
	for range len(box) / 2 {
		source, tag := pattern()
		m, in := box.take(source, tag), make([]int64, longest)
		receive := c.Irecv(mpi.Slice(in), source, tag)
		checks = append(checks, func() { m.check(get(receive.Wait()), in) })
	}
	requests := tabulate(len(sends), func(i int) mpi.Request { return sends[i]() })
	for in := make([]int64, longest); len(box) > 0; {
		source, tag := pattern()
		status := get(c.Recv(mpi.Slice(in), []int{source, mpi.AnySource}[own.IntN(2)], tag))
		box.take(status.Source, tag).check(status, in)
	}
	for _, check := range checks {
		check()
	}
	must(mpi.WaitAll(requests...))
}
