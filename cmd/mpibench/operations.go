package main

import "github.com/gompirun/gompi/mpi"

// window is how many messages a stream has in flight.
const window = 64

type operation struct {
	name    string
	sizes   []int // unless flags give others; {0} for one that has no size
	step    func(b *bench, n int) error
	figure  func(seconds float64, n int) (value float64, unit string)
	pair    bool // only two ranks take part
	perRank bool // the buffers hold n bytes for each rank
}

var (
	allSizes = []int{8, 4 << 10, 64 << 10, 1 << 20, 16 << 20}
	midSizes = allSizes[:4]
	noSize   = []int{0}
)

// The first four are those of peer.c.
var operations = []operation{
	{name: "latency", sizes: allSizes, step: (*bench).pingPong, pair: true,
		figure: func(seconds float64, _ int) (float64, string) { return seconds / 2 * 1e6, "us" }},
	{name: "rate", sizes: []int{8}, step: (*bench).stream, pair: true,
		figure: func(seconds float64, _ int) (float64, string) { return window / seconds / 1e6, "Mmsg/s" }},
	{name: "bandwidth", sizes: []int{1 << 20}, step: (*bench).stream, pair: true,
		figure: func(seconds float64, n int) (float64, string) { return window * float64(n) / seconds / 1e9, "GB/s" }},
	{name: "allreduce", sizes: allSizes, figure: microseconds, step: func(b *bench, n int) error {
		return b.Allreduce(mpi.Slice(b.out[:n/4]), mpi.Slice(b.in[:n/4]), mpi.Sum)
	}},
	{name: "barrier", sizes: noSize, figure: microseconds, step: func(b *bench, _ int) error { return b.Barrier() }},
	{name: "bcast", sizes: allSizes, figure: microseconds, step: func(b *bench, n int) error {
		return b.Bcast(bytesOf(b.in, n), 0)
	}},
	{name: "reduce", sizes: allSizes, figure: microseconds, step: func(b *bench, n int) error {
		return b.Reduce(mpi.Slice(b.out[:n/4]), mpi.Slice(b.in[:n/4]), mpi.Sum, 0)
	}},
	{name: "scan", sizes: allSizes, figure: microseconds, step: func(b *bench, n int) error {
		return b.Scan(mpi.Slice(b.out[:n/4]), mpi.Slice(b.in[:n/4]), mpi.Sum)
	}},
	{name: "gather", sizes: midSizes, figure: microseconds, perRank: true, step: func(b *bench, n int) error {
		return b.Gather(bytesOf(b.out, n), bytesOf(b.in, n*b.Size()), 0)
	}},
	{name: "scatter", sizes: midSizes, figure: microseconds, perRank: true, step: func(b *bench, n int) error {
		return b.Scatter(bytesOf(b.out, n*b.Size()), bytesOf(b.in, n), 0)
	}},
	{name: "allgather", sizes: midSizes, figure: microseconds, perRank: true, step: func(b *bench, n int) error {
		return b.Allgather(bytesOf(b.out, n), bytesOf(b.in, n*b.Size()))
	}},
	{name: "alltoall", sizes: midSizes, figure: microseconds, perRank: true, step: func(b *bench, n int) error {
		return b.Alltoall(bytesOf(b.out, n*b.Size()), bytesOf(b.in, n*b.Size()))
	}},
	{name: "reducescatter", sizes: midSizes, figure: microseconds, perRank: true, step: func(b *bench, n int) error {
		return b.ReduceScatterBlock(mpi.Slice(b.out[:n/4*b.Size()]), mpi.Slice(b.in[:n/4]), mpi.Sum)
	}},
	{name: "creategroup", sizes: noSize, figure: microseconds, step: func(b *bench, _ int) error {
		c, err := b.CreateGroup(b.Group(), 0)
		if err != nil {
			return err
		}
		return c.Free()
	}},
}

func operationNames() []string {
	names := make([]string, len(operations))
	for i, op := range operations {
		names[i] = op.name
	}
	return names
}

func microseconds(seconds float64, _ int) (float64, string) { return seconds * 1e6, "us" }

func (b *bench) pingPong(n int) (err error) {
	switch b.Rank() {
	case 0:
		if err = b.Send(bytesOf(b.out, n), b.partner, 0); err == nil {
			_, err = b.Recv(bytesOf(b.in, n), b.partner, 0)
		}
	case b.partner:
		if _, err = b.Recv(bytesOf(b.in, n), 0, 0); err == nil {
			err = b.Send(bytesOf(b.out, n), 0, 0)
		}
	}
	return err
}

func (b *bench) stream(n int) (err error) {
	var pending [window]mpi.Request
	switch b.Rank() {
	case 0:
		for i := range pending {
			pending[i] = b.Isend(bytesOf(b.out, n), b.partner, 0)
		}
		if err = waitEach(pending[:]); err == nil {
			_, err = b.Recv(bytesOf(b.in, 1), b.partner, 1)
		}
	case b.partner:
		for i := range pending {
			pending[i] = b.Irecv(bytesOf(b.in, n), 0, 0)
		}
		if err = waitEach(pending[:]); err == nil {
			err = b.Send(bytesOf(b.out, 1), 0, 1)
		}
	}
	return err
}

// waitEach waits as peer.c does, one call at a time.
func waitEach(requests []mpi.Request) error {
	for _, r := range requests {
		if _, err := r.Wait(); err != nil {
			return err
		}
	}
	return nil
}
