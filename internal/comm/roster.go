package comm

import (
	"hash/fnv"
	"iter"
	"slices"
	"sort"
	"sync"

	"github.com/gompirun/gompi/internal/algorithm"
	"github.com/gompirun/gompi/internal/wire"
)

// A roster is a list of ranks. It is kept as runs, so that a facet, a row or column of a grid, or
// a world less a few dead ranks takes a few words at any size. Once built it is immutable, and
// goroutine ranks share those of their world and ports.
type roster struct {
	runs  []run
	count int

	indexOnce sync.Once
	index     map[wire.Addr]int32 // only for many runs

	layoutOnce sync.Once
	layout     *algorithm.Layout
}

// A run is ranks of one facet whose numbers are evenly spaced.
type run struct {
	first                wire.Addr
	start, count, stride int // start is first's position in the roster
}

func (r run) addr(i int) wire.Addr {
	a := r.first
	a.Rank += uint32(i * r.stride)
	return a
}

var emptyRoster = &roster{}

func rosterOf(addrs ...wire.Addr) *roster {
	r := new(roster)
	for _, a := range addrs {
		r.add(a)
	}
	return r
}

func (r *roster) add(a wire.Addr) { r.addRun(a, 1, 1) }

func (r *roster) addRun(first wire.Addr, count, stride int) {
	if count == 0 {
		return
	}
	start := r.count
	r.count += count
	if len(r.runs) > 0 {
		last := &r.runs[len(r.runs)-1]
		gap := int(first.Rank) - int(last.addr(last.count-1).Rank)
		if first.SameFacet(last.first) && gap != 0 && (last.count == 1 || last.stride == gap) && (count == 1 || stride == gap) {
			last.count, last.stride = last.count+count, gap
			return
		}
	}
	r.runs = append(r.runs, run{first, start, count, stride})
}

// addRange adds the ranks of source from lo up to hi.
func (r *roster) addRange(source *roster, lo, hi int) {
	for lo < hi {
		run := source.runAt(lo)
		count := min(hi, run.start+run.count) - lo
		r.addRun(run.addr(lo-run.start), count, run.stride)
		lo += count
	}
}

func (r *roster) size() int { return r.count }

func (r *roster) runAt(i int) *run {
	return &r.runs[sort.Search(len(r.runs), func(j int) bool { return r.runs[j].start > i })-1]
}

func (r *roster) addr(i int) wire.Addr {
	run := r.runAt(i)
	return run.addr(i - run.start)
}

func (r *roster) all() iter.Seq2[int, wire.Addr] {
	return func(yield func(int, wire.Addr) bool) {
		for _, run := range r.runs {
			for i := range run.count {
				if !yield(run.start+i, run.addr(i)) {
					return
				}
			}
		}
	}
}

// rankOf returns a's position, or Undefined.
func (r *roster) rankOf(a wire.Addr) int {
	const worthAMap = 32
	if len(r.runs) < worthAMap {
		for _, run := range r.runs {
			if i := (int(a.Rank) - int(run.first.Rank)) / run.stride; uint(i) < uint(run.count) && run.addr(i) == a {
				return run.start + i
			}
		}
		return Undefined
	}
	r.indexOnce.Do(func() {
		r.index = make(map[wire.Addr]int32, r.count)
		for i, addr := range r.all() {
			r.index[addr] = int32(i)
		}
	})
	if i, ok := r.index[a]; ok {
		return int(i)
	}
	return Undefined
}

func (r *roster) contains(a wire.Addr) bool { return r.rankOf(a) != Undefined }

func (r *roster) filter(keep func(wire.Addr) bool) *roster {
	kept := new(roster)
	for _, a := range r.all() {
		if keep(a) {
			kept.add(a)
		}
	}
	return kept
}

// pick returns the given ranks, in the given order.
func (r *roster) pick(ranks []int) *roster {
	picked := new(roster)
	for _, rank := range ranks {
		picked.add(r.addr(rank))
	}
	return r.ifEqual(picked)
}

// prefix returns the first n ranks.
func (r *roster) prefix(n int) *roster {
	kept := new(roster)
	kept.addRange(r, 0, n)
	return r.ifEqual(kept)
}

// without leaves out positions, which are sorted and count from base. Those outside r are ignored.
func (r *roster) without(positions []int, base int) *roster {
	kept, next := new(roster), 0
	for _, position := range positions {
		if i := position - base; uint(i) < uint(r.count) {
			kept.addRange(r, next, i)
			next = i + 1
		}
	}
	kept.addRange(r, next, r.count)
	return r.ifEqual(kept)
}

// ifEqual returns r in place of an equal roster, so that what has been worked out about it is kept.
func (r *roster) ifEqual(other *roster) *roster {
	if r.equal(other) {
		return r
	}
	return other
}

func (r *roster) equal(other *roster) bool {
	if r.count != other.count || slices.Equal(r.runs, other.runs) {
		return r.count == other.count
	}
	for i, a := range r.all() {
		if other.addr(i) != a {
			return false
		}
	}
	return true
}

func join(rosters ...*roster) *roster {
	joined := new(roster)
	for _, r := range rosters {
		joined.addRange(r, 0, r.count)
	}
	return joined
}

// fingerprint is the same for equal rosters, in every job.
func (r *roster) fingerprint(rt *Runtime) uint64 {
	hash := fnv.New64a()
	var encoded []byte
	for _, a := range r.all() {
		encoded = rt.public(a).Append(encoded[:0])
		hash.Write(encoded)
	}
	return hash.Sum64()
}
