package main

import "github.com/gompirun/gompi/mpi"

func (b *bench) pointToPoint() {
	rank := b.Rank()
	b.sized("p2p.pingpong", func(n int) {
		if rank == 0 {
			check(b.Send(bytes(b.out, 0, n), 1, 0))
		}
		if rank < 2 {
			_, err := b.Recv(bytes(b.in, 0, n), 1-rank, 0)
			check(err)
		}
		if rank == 1 {
			check(b.Send(bytes(b.out, 0, n), 0, 0))
		}
	})
	b.sized("p2p.sendrecv", func(n int) {
		_, err := b.Sendrecv(bytes(b.out, 0, n), b.next, 0, bytes(b.in, 0, n), b.prev, 0)
		check(err)
	})
	b.sized("p2p.halo", func(n int) {
		check(mpi.WaitAll(
			b.Irecv(bytes(b.in, 0, n), b.prev, 0), b.Irecv(bytes(b.in, n, n), b.next, 1),
			b.Isend(bytes(b.out, 0, n), b.next, 0), b.Isend(bytes(b.out, n, n), b.prev, 1)))
	})
	b.sized("p2p.probed", func(n int) {
		sent := b.Isend(bytes(b.out, 0, n), b.next, 0)
		found, err := b.Probe(mpi.AnySource, mpi.AnyTag)
		check(err)
		_, err = b.Recv(bytes(b.in, 0, found.Bytes), found.Source, found.Tag)
		check(err)
		_, err = sent.Wait()
		check(err)
	})
	standing := []mpi.Persistent{
		b.RecvInit(bytes(b.in, 0, 512), b.prev, 0), b.RecvInit(bytes(b.in, 512, 512), b.next, 1),
		b.SendInit(bytes(b.out, 0, 512), b.next, 0), b.SendInit(bytes(b.out, 512, 512), b.prev, 1),
	}
	b.report("p2p.persistent", 512, func(int) { check(mpi.WaitAll(mpi.StartAll(standing...)...)) })
	b.report("p2p.emptyprobe", 0, func(int) {
		_, _, err := b.Iprobe(mpi.AnySource, 9)
		check(err)
	})
}

func (b *bench) collectives() {
	size := b.Size()
	twice := func(step func(n, root int) error) func(int) {
		return func(n int) { check(step(n, 0)); check(step(n, 1)) }
	}
	b.report("coll.barrier", 0, func(int) { check(b.Barrier()) })
	b.sized("coll.bcast", twice(func(n, root int) error { return b.Bcast(bytes(b.in, 0, n), root) }))
	b.sized("coll.reduce", twice(func(n, root int) error {
		return b.Reduce(mpi.Slice(b.out[:n/8]), mpi.Slice(b.in[:n/8]), mpi.Sum, root)
	}))
	b.sized("coll.gather", twice(func(n, root int) error { return b.Gather(bytes(b.out, 0, n), bytes(b.in, 0, size*n), root) }))
	b.sized("coll.allreduce", func(n int) { check(b.Allreduce(mpi.Slice(b.in[:n/8]), mpi.Slice(b.in[:n/8]), mpi.Max)) })
	b.sized("coll.allgather", func(n int) { check(b.Allgather(bytes(b.out, 0, n), bytes(b.in, 0, size*n))) })
	b.sized("coll.alltoall", func(n int) { check(b.Alltoall(bytes(b.out, 0, size*n), bytes(b.in, 0, size*n))) })
	for _, n := range sizes {
		counts, displs := make([]int, size), make([]int, size)
		for i := range counts {
			counts[i], displs[i] = n, i*n
		}
		b.report("coll.alltoallv", n, func(n int) {
			check(b.Alltoallv(bytes(b.out, 0, size*n).Split(counts, displs), bytes(b.in, 0, size*n).Split(counts, displs)))
		})
	}
	b.sized("coll.reducescatter", func(n int) {
		check(b.ReduceScatterBlock(mpi.Slice(b.out[:size*n/8]), mpi.Slice(b.in[:n/8]), mpi.Sum))
	})
	b.sized("coll.iallreduce", func(n int) {
		_, err := b.Iallreduce(mpi.Slice(b.out[:n/8]), mpi.Slice(b.in[:n/8]), mpi.Sum).Wait()
		check(err)
	})
}

func (b *bench) datatypes() {
	typed := func(name string, shape *mpi.Datatype) {
		b.report(name, shape.Size(), func(int) {
			_, err := b.Sendrecv(mpi.Slice(b.out).As(1, shape), b.next, 0, mpi.Slice(b.in).As(1, shape), b.prev, 0)
			check(err)
		})
	}
	double := mpi.TypeOf[float64]()
	typed("type.column", double.Vector(256, 1, 256))
	typed("type.face", double.Subarray([]int{48, 48, 48}, []int{48, 48, 2}, []int{0, 0, 1}))
	lengths, picks := make([]int, 2000), make([]int, 2000)
	for i := range picks {
		lengths[i], picks[i] = 3, 3*(i*7919%20000)
	}
	typed("type.atoms", double.Indexed(lengths, picks))
	type record struct {
		ID       int32
		Position [3]float64
	}
	typed("type.records", mpi.TypeOf[record]().Contiguous(4000))
}

func (b *bench) windows() {
	win := must(mpi.AllocateWindow[float64](b.Comm, maxBytes/8))
	check(win.LockAll())
	b.sized("rma.put", func(n int) { check(win.Put(b.out[:n/8], b.next, 0)); check(win.Flush(b.next)) })
	b.sized("rma.get", func(n int) { check(win.Get(b.in[:n/8], b.next, 0)); check(win.Flush(b.next)) })
	b.sized("rma.accumulate", func(n int) { check(win.Accumulate(b.out[:n/8], b.next, 0, mpi.Sum)); check(win.Flush(b.next)) })
	check(win.UnlockAll())

	counters := must(mpi.AllocateWindow[int64](b.Comm, 1))
	check(counters.LockAll())
	b.report("rma.counter", 8, func(int) { must(counters.FetchAndOp(1, b.next, 0, mpi.Sum)); check(counters.Flush(b.next)) })
	check(counters.UnlockAll())
	check(counters.Free())

	check(win.Fence())
	b.sized("rma.fenced", func(n int) { check(win.Put(b.out[:n/8], b.next, 0)); check(win.Fence()) })
	check(win.Free())
}

func (b *bench) communicators() {
	b.report("comm.dup", 0, func(int) { check(must(b.Dup()).Free()) })
	b.report("comm.split", 0, func(int) { check(must(b.Split(0, -b.Rank())).Free()) })
}
