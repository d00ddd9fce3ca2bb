package algorithm

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gompirun/gompi/internal/reduce"
	"github.com/gompirun/gompi/test/testkit"
)

func runCall(t *testing.T, name string, size int, l layout, bytes int, k *reduce.Kernel) *network {
	t.Helper()
	return runRanks(t, size, l, "", func(r *runner, rank int) error {
		return trial{r, rank, size, size - 1, bytes, false, k}.check(name)
	})
}

func TestSmallCollectivesCrossOnce(t *testing.T) {
	for name := range calls {
		for _, l := range []layout{twoFacets, threeFacets, interleaved} {
			for _, size := range []int{8, 70} {
				for _, k := range []*reduce.Kernel{builtinSum(reduce.Int32), heisenberg} {
					crossings := 0
					for _, p := range runCall(t, name, size, l, element, k).peers {
						crossings = max(crossings, p.crossings)
					}
					if crossings != 1 {
						t.Errorf("%s, %d ranks on %s, commutative %t: %d crossings in a row", name, size, l.name, k.Commutative, crossings)
					}
				}
			}
		}
	}
}

func TestDataCrossesEachLinkOnce(t *testing.T) {
	shrinkPieces(t)
	const size, locals, n = 9, 3, 100 * element
	for name, want := range map[string]struct{ links, bytes int }{
		"barrier/":       {6, 0},
		"bcast/":         {2, n},
		"reduce/":        {2, n},
		"allreduce/":     {6, n},
		"gather/":        {2, locals * n},
		"scatter/":       {2, locals * n},
		"allgather/":     {6, locals * n},
		"reducescatter/": {6, locals * n},
		"alltoall/":      {6, locals * locals * n},
		"scan/":          {3, n},
	} {
		for _, l := range []layout{threeFacets, interleaved} {
			if name == "scan/" && l.name == interleaved.name {
				continue // each rank needs other operands from the far side
			}
			links := runCall(t, name, size, l, n, builtinSum(reduce.Int32)).linkBytes
			for _, bytes := range links {
				if len(links) != want.links || bytes != want.bytes {
					t.Fatalf("%s on %s: links carried %v, want %+v", name, l.name, links, want)
				}
			}
		}
	}
}

func TestLargeCollectivesFillALongPath(t *testing.T) {
	const roundTripAtOneGigabit = 1e9 / 8 * 0.050
	for name, call := range map[string]func(r *runner, data []byte) error{
		"Bcast":     func(r *runner, data []byte) error { return r.run(Bcast, 0, nil, data, nil) },
		"Reduce":    func(r *runner, data []byte) error { return r.run(Reduce, 2, data, data, builtinSum(reduce.Int32)) },
		"Allreduce": func(r *runner, data []byte) error { return r.run(Allreduce, 0, data, data, builtinSum(reduce.Int32)) },
	} {
		n := runRanks(t, 3, twoFacets, "", func(r *runner, _ int) error { return call(r, make([]byte, 20<<20)) })
		if most := n.peers[0].mostFarBytes; most < 2*roundTripAtOneGigabit || most > linkDepth*linkSegment {
			t.Errorf("%s had %d bytes in flight", name, most)
		}
	}
}

func TestManyRanksStayCheap(t *testing.T) {
	const size = 256
	for _, l := range []layout{oneHost, twoFacets} {
		for name := range calls {
			if name == "alltoall/v" || strings.HasPrefix(name, "reducescatter/") {
				continue // their inputs or models are quadratic
			}
			n := runCall(t, name, size, l, 4, builtinSum(reduce.Int32))
			if limit := 2 * size * int(math.Log2(float64(size))); n.messages > limit {
				t.Errorf("%s on %s: %d messages, want at most %d", name, l.name, n.messages, limit)
			}
			for _, p := range n.peers {
				if p.mostPending > fanWindow {
					t.Fatalf("%s on %s: rank %d had %d transfers pending", name, l.name, p.rank, p.mostPending)
				}
			}
		}
	}
}

func TestThousandsOfRanks(t *testing.T) {
	size := 600
	if testkit.Full() {
		size = 4096
	}
	for _, l := range []layout{oneHost, twoFacets} {
		runRanks(t, size, l, "", func(r *runner, rank int) error {
			one, k := []byte{1, 0}, builtinSum(reduce.Uint16)
			total, prefix, share, all := make([]byte, 2), make([]byte, 2), make([]byte, 2), make([]byte, 2*size)
			err := errors.Join(r.run(Barrier, 0, nil, nil, nil), r.run(Allreduce, 0, one, total, k), r.run(Scan, 0, one, prefix, k),
				r.run(Allgather, 0, one, all, nil), r.run(ReduceScatter, 0, all, share, k))
			value := func(b []byte) int { return int(binary.LittleEndian.Uint16(b)) }
			if value(total) != size || value(prefix) != rank+1 || value(share) != size {
				return fmt.Errorf("total %d, prefix %d, share %d", value(total), value(prefix), value(share))
			}
			return err
		})
	}
}

// A tallyPeer moves nothing, and so leaves the pages of a huge buffer untouched.
type tallyPeer struct {
	lonelyPeer
	bytes int
	last  []byte
}

func (p *tallyPeer) StartRecv(_, _ int, data []byte, _ *reduce.Fold) {
	p.bytes, p.last = p.bytes+len(data), data
}

func TestSizesPastTwoToThe32(t *testing.T) {
	const size, block = 5 << 10, 1 << 20
	huge, err := unix.Mmap(-1, 0, size*block, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE|unix.MAP_NORESERVE)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = unix.Munmap(huge) }()
	for name, call := range map[string]func(r *runner) (want int, err error){
		"gather=linear": func(r *runner) (int, error) { return len(huge) - block, r.run(Gather, 0, huge[:block], huge, nil) },
		"bcast=chain":   func(r *runner) (int, error) { return len(huge), r.run(Bcast, 1, nil, huge, nil) },
	} {
		choices, _ := Choices{}.With(name)
		p := &tallyPeer{lonelyPeer: lonelyPeer{left: math.MaxInt}}
		want, err := call(newRunner(p, NewLayout(size, nil), 0, choices))
		if err != nil || p.bytes != want || &p.last[len(p.last)-1] != &huge[len(huge)-1] {
			t.Errorf("%s received %d bytes of %d, or not up to the end: %v", name, p.bytes, want, err)
		}
	}
}

func TestBarrierWaitsForAll(t *testing.T) {
	const size = 7
	for _, l := range layouts {
		var entered atomic.Int32
		runRanks(t, size, l, "", func(r *runner, rank int) error {
			for late := range size {
				if rank == late {
					time.Sleep(time.Second) // on the fake clock: until all others are blocked
				}
				entered.Add(1)
				if err := r.run(Barrier, 0, nil, nil, nil); err != nil {
					return err
				}
				if int(entered.Load()) < (late+1)*size {
					t.Errorf("%s: rank %d left before rank %d entered", l.name, rank, late)
				}
			}
			return nil
		})
	}
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	const size = 6
	k := builtinSum(reduce.Float64)
	for _, spec := range everySetting() {
		if !strings.HasPrefix(spec, "allreduce=") {
			continue
		}
		choices, _ := Choices{}.With(spec)
		for _, l := range layouts {
			for rank, n := range []int{8, 8, 300 << 10} {
				r, data := newRunner(&lonelyPeer{left: math.MaxInt}, l.of(size), rank, choices), make([]byte, n)
				if allocs := testing.AllocsPerRun(1, func() {
					_ = r.run(Allreduce, 0, data, data, k)
					_ = r.run(Bcast, 1, nil, data, nil)
					_ = r.run(Barrier, 0, nil, nil, nil)
				}); allocs != 0 {
					t.Errorf("%s on %s, %d bytes: %v allocations", spec, l.name, n, allocs)
				}
			}
		}
	}
}

func BenchmarkAllreduceOverhead(b *testing.B) {
	r := newRunner(&lonelyPeer{left: math.MaxInt}, NewLayout(2, nil), 0, Choices{})
	send, recv, k := make([]byte, 8), make([]byte, 8), builtinSum(reduce.Float64)
	for b.Loop() {
		_ = r.run(Allreduce, 0, send, recv, k)
	}
}
