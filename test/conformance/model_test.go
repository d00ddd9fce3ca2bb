package conformance

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gompirun/gompi/mpi"
)

// trial is one random collective. All ranks draw the same one, so each can work
// out on its own what a sequential program would give it.
type trial struct {
	c           *mpi.Comm
	ours, peers side // the same unless c is an intercommunicator
	salt        int
	n           int // items in a share
	rootSide    int
	rootDraw    int
	op          operation
	inPlace     bool
	nonblocking bool
	in, out     form // drawn by each rank for itself
	parts       bool
}

type side struct{ id, size int }

type operation struct {
	mpi.Op
	model func(left, right int64) int64
}

// compose chains two maps x -> a*x + b, held in the halves of an int64. It does not commute.
func compose(left, right int64) int64 {
	a, b, c, d := uint32(left>>32), uint32(left), uint32(right>>32), uint32(right)
	return int64(a*c)<<32 | int64(b*c+d)
}

func userOp(model func(left, right int64) int64, commutative bool) operation {
	return operation{mpi.NewOp(func(in, inout []int64) {
		for i := range in {
			inout[i] = model(in[i], inout[i])
		}
	}, commutative), model}
}

var operations = []operation{
	{mpi.Sum, func(a, b int64) int64 { return a + b }},
	{mpi.Max, func(a, b int64) int64 { return max(a, b) }},
	userOp(func(a, b int64) int64 { return a ^ b }, true),
	userOp(compose, false),
}

// data is what a rank holds for one destination.
func (t *trial) data(s side, rank, dest, n int) []int64 {
	state := uint64(t.salt)<<32 | uint64(s.id<<28|rank<<14|dest)
	return tabulate(n, func(int) int64 {
		state = state*6364136223846793005 + 1442695040888963407
		return int64(state^state>>29) | 1<<32
	})
}

// count is the size of an uneven share, often zero.
func (t *trial) count(s side, rank, dest int) int {
	return t.n * ((t.salt + s.id + 5*rank + 7*dest) % 3) / 2
}

func (t *trial) fold(ranks, n int) []int64 {
	total := t.data(t.peers, 0, 0, n)
	for rank := 1; rank < ranks; rank++ {
		for i, v := range t.data(t.peers, rank, 0, n) {
			total[i] = t.op.model(total[i], v)
		}
	}
	return total
}

// root returns what the caller passes as the root, the root's rank, and whether the caller is it or has a share.
func (t *trial) root() (arg, rank int, isRoot, hasShare bool) {
	switch {
	case !t.c.IsInter():
		rank = t.rootDraw % t.ours.size
		return rank, rank, rank == t.c.Rank(), true
	case t.rootSide != t.ours.id:
		rank = t.rootDraw % t.peers.size
		return rank, rank, false, true
	case t.rootDraw%t.ours.size == t.c.Rank():
		return mpi.Root, t.c.Rank(), true, false
	}
	return mpi.ProcNull, 0, false, false
}

func (t *trial) run(blocking func() error, start func() mpi.Request) {
	if t.nonblocking {
		get(start().Wait())
	} else {
		must(blocking())
	}
}

// layout is one block for each peer, in an array.
type layout struct {
	array
	counts, displs []int
	want           []int64
}

// lay puts blocks in an array: end to end, or if uneven in reverse order with gaps. It fills only those that filled selects.
func (t *trial) lay(f form, uneven bool, block func(peer int) []int64, filled func(peer int) bool) layout {
	l := layout{counts: make([]int, t.peers.size), displs: make([]int, t.peers.size), want: []int64{}}
	var initial []int64
	for i := range t.peers.size {
		peer := i
		if uneven {
			peer = t.peers.size - 1 - i
			l.want, initial = append(l.want, gap), append(initial, gap)
		}
		values := block(peer)
		l.counts[peer], l.displs[peer], l.want = len(values), len(l.want), append(l.want, values...)
		if !filled(peer) {
			values = slices.Repeat([]int64{gap}, len(values))
		}
		initial = append(initial, values...)
	}
	l.array = f.array(initial)
	return l
}

func (l layout) blocks() mpi.Blocks { return l.Split(l.counts, l.displs) }

func everyone(int) bool { return true }

func (t *trial) bcast() {
	arg, root, isRoot, hasShare := t.root()
	want := t.data(side{}, root, 0, t.n)
	b := t.out.blank(t.n)
	if isRoot {
		b = t.in.array(want)
	}
	t.run(func() error { return t.c.Bcast(b.Buffer, arg) }, func() mpi.Request { return t.c.Ibcast(b.Buffer, arg) })
	if isRoot || hasShare {
		equal(b.values(), want)
	}
}

func (t *trial) share(s side, rank int, uneven bool) []int64 {
	if uneven {
		return t.data(s, rank, 0, t.count(s, rank, 0))
	}
	return t.data(s, rank, 0, t.n)
}

func (t *trial) gather(uneven, everywhere bool) {
	c := t.c
	arg, _, isRoot, _ := t.root()
	send := t.in.array(t.share(t.ours, c.Rank(), uneven)).Buffer
	var recv layout
	if isRoot = isRoot || everywhere; isRoot {
		recv = t.lay(t.out, uneven, func(peer int) []int64 { return t.share(t.peers, peer, uneven) },
			func(peer int) bool { return t.inPlace && peer == c.Rank() })
		if t.inPlace {
			send = recv.Buffer
		}
	}
	switch {
	case everywhere && uneven:
		t.run(func() error { return c.Allgatherv(send, recv.blocks()) }, func() mpi.Request { return c.Iallgatherv(send, recv.blocks()) })
	case everywhere:
		t.run(func() error { return c.Allgather(send, recv.Buffer) }, func() mpi.Request { return c.Iallgather(send, recv.Buffer) })
	case uneven:
		t.run(func() error { return c.Gatherv(send, recv.blocks(), arg) }, func() mpi.Request { return c.Igatherv(send, recv.blocks(), arg) })
	default:
		t.run(func() error { return c.Gather(send, recv.Buffer, arg) }, func() mpi.Request { return c.Igather(send, recv.Buffer, arg) })
	}
	if isRoot {
		equal(recv.values(), recv.want)
	}
}

func (t *trial) scatter(uneven bool) {
	c := t.c
	arg, _, isRoot, hasShare := t.root()
	want := t.share(t.ours, c.Rank(), uneven)
	recv := t.out.blank(len(want))
	var send layout
	if isRoot {
		send = t.lay(t.in, uneven, func(peer int) []int64 { return t.share(t.peers, peer, uneven) }, everyone)
		if t.inPlace {
			recv, want = send.array, send.want
		}
	}
	if uneven {
		t.run(func() error { return c.Scatterv(send.blocks(), recv.Buffer, arg) }, func() mpi.Request { return c.Iscatterv(send.blocks(), recv.Buffer, arg) })
	} else {
		t.run(func() error { return c.Scatter(send.Buffer, recv.Buffer, arg) }, func() mpi.Request { return c.Iscatter(send.Buffer, recv.Buffer, arg) })
	}
	if hasShare {
		equal(recv.values(), want)
	}
}

func (t *trial) alltoall(uneven bool) {
	c := t.c
	block := func(s side, from, to int) []int64 {
		switch {
		case !uneven:
			return t.data(s, from, to, t.n)
		case t.inPlace:
			return t.data(s, from, to, t.count(s, from+to, 0))
		}
		return t.data(s, from, to, t.count(s, from, to))
	}
	outgoing := func(peer int) []int64 { return block(t.ours, c.Rank(), peer) }
	send := t.lay(t.in, uneven, outgoing, everyone)
	recv := t.lay(t.out, uneven, func(peer int) []int64 { return block(t.peers, peer, c.Rank()) }, func(int) bool { return false })
	blocks := send.blocks()
	if t.inPlace {
		recv.array = send.array
	} else if t.parts {
		blocks = mpi.Parts(tabulate(t.peers.size, func(peer int) mpi.Buffer { return (form(peer) % forms).array(outgoing(peer)).Buffer })...)
	}
	if uneven {
		t.run(func() error { return c.Alltoallv(blocks, recv.blocks()) }, func() mpi.Request { return c.Ialltoallv(blocks, recv.blocks()) })
	} else {
		t.run(func() error { return c.Alltoall(send.Buffer, recv.Buffer) }, func() mpi.Request { return c.Ialltoall(send.Buffer, recv.Buffer) })
	}
	equal(recv.values(), recv.want)
}

func (t *trial) operands(n, results int) (send, recv array) {
	send = t.in.array(t.data(t.ours, t.c.Rank(), 0, n))
	if t.inPlace {
		return send, send
	}
	return send, t.out.blank(results)
}

func (t *trial) reduce() {
	arg, _, isRoot, _ := t.root()
	send, recv := t.operands(t.n, t.n)
	want := recv.values()
	t.run(func() error { return t.c.Reduce(send.Buffer, recv.Buffer, t.op.Op, arg) },
		func() mpi.Request { return t.c.Ireduce(send.Buffer, recv.Buffer, t.op.Op, arg) })
	if isRoot {
		want = t.fold(t.peers.size, t.n)
	}
	equal(recv.values(), want)
}

// prefix checks a reduction over the first ranks.
func (t *trial) prefix(ranks int, blocking func(send, recv mpi.Buffer, op mpi.Op) error, start func(send, recv mpi.Buffer, op mpi.Op) mpi.Request) {
	send, recv := t.operands(t.n, t.n)
	want := recv.values()
	t.run(func() error { return blocking(send.Buffer, recv.Buffer, t.op.Op) }, func() mpi.Request { return start(send.Buffer, recv.Buffer, t.op.Op) })
	if ranks > 0 {
		want = t.fold(ranks, t.n)
	}
	equal(recv.values(), want)
}

func (t *trial) reduceScatter(uneven bool) {
	c := t.c
	each := min(t.n, 1000)
	if c.IsInter() {
		each *= t.peers.size // so that both groups reduce as many items
	}
	counts := slices.Repeat([]int{each}, c.Size())
	for rank := 1; uneven && rank < c.Size(); rank += 2 {
		counts[rank-1], counts[rank] = 2*each, 0
	}
	first := 0
	for _, count := range counts[:c.Rank()] {
		first += count
	}
	own := counts[c.Rank()]
	send, recv := t.operands(each*c.Size(), own)
	if uneven {
		t.run(func() error { return c.ReduceScatter(send.Buffer, recv.Buffer, counts, t.op.Op) },
			func() mpi.Request { return c.IreduceScatter(send.Buffer, recv.Buffer, counts, t.op.Op) })
	} else {
		t.run(func() error { return c.ReduceScatterBlock(send.Buffer, recv.Buffer, t.op.Op) },
			func() mpi.Request { return c.IreduceScatterBlock(send.Buffer, recv.Buffer, t.op.Op) })
	}
	equal(recv.values()[:own], t.fold(t.peers.size, each*c.Size())[first:first+own])
}

var trials = []struct {
	name      string
	intraOnly bool
	run       func(*trial)
}{
	{"Barrier", false, func(t *trial) { t.run(t.c.Barrier, t.c.Ibarrier) }},
	{"Bcast", false, (*trial).bcast},
	{"Gather", false, func(t *trial) { t.gather(false, false) }},
	{"Gatherv", false, func(t *trial) { t.gather(true, false) }},
	{"Allgather", false, func(t *trial) { t.gather(false, true) }},
	{"Allgatherv", false, func(t *trial) { t.gather(true, true) }},
	{"Scatter", false, func(t *trial) { t.scatter(false) }},
	{"Scatterv", false, func(t *trial) { t.scatter(true) }},
	{"Alltoall", false, func(t *trial) { t.alltoall(false) }},
	{"Alltoallv", false, func(t *trial) { t.alltoall(true) }},
	{"Reduce", false, (*trial).reduce},
	{"Allreduce", false, func(t *trial) { t.prefix(t.peers.size, t.c.Allreduce, t.c.Iallreduce) }},
	{"ReduceScatterBlock", false, func(t *trial) { t.reduceScatter(false) }},
	{"ReduceScatter", false, func(t *trial) { t.reduceScatter(true) }},
	{"Scan", true, func(t *trial) { t.prefix(t.c.Rank()+1, t.c.Scan, t.c.Iscan) }},
	{"Exscan", true, func(t *trial) { t.prefix(t.c.Rank(), t.c.Exscan, t.c.Iexscan) }},
}

// randomCollectives runs every collective once for each of the sizes, in a random
// order. ownSide is 0 or 1 for the two groups of an intercommunicator.
func randomCollectives(c *mpi.Comm, ownSide int, seed uint64, sizes ...int) {
	shared, own := rand.New(rand.NewPCG(seed, 0)), rand.New(rand.NewPCG(seed, uint64(1+c.Rank())))
	ours, peers := side{ownSide, c.Size()}, side{ownSide, c.RemoteSize()}
	if c.IsInter() {
		peers.id = 1 - ownSide
	}
	// Half the buffers are plain, as most programs' are.
	drawForm := func() form { return max(plain, form(own.IntN(int(forms)+2)-2)) }
	for _, i := range shared.Perm(len(trials) * len(sizes)) {
		kind := trials[i%len(trials)]
		t := &trial{
			c: c, ours: ours, peers: peers, salt: shared.IntN(1 << 20), n: sizes[i/len(trials)],
			rootSide: shared.IntN(2), rootDraw: shared.IntN(1 << 20), op: operations[shared.IntN(len(operations))],
			inPlace: shared.IntN(3) == 0 && !c.IsInter(), nonblocking: shared.IntN(3) == 0,
			in: drawForm(), out: drawForm(), parts: own.IntN(3) == 0,
		}
		if !kind.intraOnly || !c.IsInter() {
			t.explain(kind.name, kind.run)
		}
	}
}

func (t *trial) explain(name string, run func(*trial)) {
	defer func() {
		if broken := recover(); broken != nil {
			panic(fmt.Sprintf("%s %+v: %v", name, *t, broken))
		}
	}()
	run(t)
}
