package mpiio

import (
	"cmp"
	"math"

	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/reduce"
)

// aggregation says who reads and writes for all in a collective access. The file is cut
// into blocks, which are dealt out to the aggregators in turn.
type aggregation struct {
	aggregators []int // ranks that reach the disk
	blockSize   int
	served      bool // some rank does not reach it
}

const (
	defaultBlockSize   = 1 << 20 // stays in cache between its assembly and its write
	maxBlockSize       = 64 << 20
	aggregatorsPerHost = 4
)

func (f *File) chooseAggregators(call string, options Options) error {
	direct := make([]bool, f.comm.Size())
	settings := []int{options.BlockSize, options.Aggregators}
	if err := comm.GatherValues(f.comm, call, f.disk != nil, direct); err != nil {
		return err
	}
	if err := comm.ShareValues(f.comm, call, settings, serverRank); err != nil {
		return err
	}
	f.blockSize = settings[0]
	var layers [aggregatorsPerHost][]int // so that a limit takes one from each host first
	chosen := map[[2]int]int{}
	for rank := range direct {
		host := f.comm.HostOf(rank)
		if f.served = f.served || !direct[rank]; direct[rank] && chosen[host] < aggregatorsPerHost {
			layers[chosen[host]] = append(layers[chosen[host]], rank)
			chosen[host]++
		}
	}
	for _, layer := range layers {
		f.aggregators = append(f.aggregators, layer...)
	}
	if limit := settings[1]; limit > 0 && limit < len(f.aggregators) {
		f.aggregators = f.aggregators[:limit]
	}
	return nil
}

// A summary describes the transfers of some ranks in one collective access.
type summary struct {
	FirstFailed    int // a rank
	Start, End     int // of the bytes in the file
	Bytes, Extents int
	Ranks          int // that have any bytes
	Unordered      int // ranks whose extents may overlap
	Writers        int
}

var (
	minimum   = comm.BuiltinOp(reduce.Min)
	summarize = comm.TypedOp(func(in, inout []summary) {
		for i, a := range in {
			b := inout[i]
			inout[i] = summary{
				min(a.FirstFailed, b.FirstFailed), min(a.Start, b.Start), max(a.End, b.End), a.Bytes + b.Bytes, a.Extents + b.Extents,
				a.Ranks + b.Ranks, a.Unordered + b.Unordered, a.Writers + b.Writers,
			}
		}
	}, true)
)

func (t *transfer) summary() summary {
	s := summary{FirstFailed: math.MaxInt, Start: math.MaxInt, Writers: flag(t.write)}
	if t.size > 0 {
		s.Start, s.End = t.layout.locate(t.position), t.layout.locate(t.position+t.size-1)+1
		s.Bytes, s.Extents, s.Ranks = t.size, 1, 1
		if s.End-s.Start != t.size {
			s.Extents += t.size / t.layout.tile.RunLength(t.size)
		}
		s.Unordered = flag(!t.layout.ascends(t.position, t.position+t.size))
	}
	return s
}

// gainsFromSorting reports whether the extents are many, short and close together. Others are
// as fast to read or write where they are, and cross no network.
func (s summary) gainsFromSorting() bool {
	const many, short, sparse = 16, 64 << 10, 64
	return s.Ranks > 1 && s.Unordered == 0 && s.Extents >= many && s.Bytes/s.Extents < short && (s.End-s.Start)/sparse < s.Bytes
}

// together runs every rank's transfer, and returns the bytes of its own that were moved.
func (f *File) together(t *transfer, err error) (moved int, _ error) {
	all := []summary{t.summary()}
	if err != nil {
		all[0].FirstFailed = f.comm.Rank()
	}
	switch lost := comm.CombineValues(f.comm, t.call, all, summarize); {
	case lost != nil:
		return 0, cmp.Or(err, lost)
	case all[0].FirstFailed < f.comm.Size():
		return 0, f.spread(t.call, err, all[0].FirstFailed)
	case all[0].Writers%f.comm.Size() != 0:
		return 0, mpierr.New(mpierr.NotSame, "%d of the %d ranks write, and the others read", all[0].Writers, f.comm.Size())
	case all[0].gainsFromSorting() && !f.atomic.Load():
		moved, err = f.inTwoPhases(*t)
	default:
		moved, err = f.alone(t)
	}
	return moved, f.agree(t.call, err)
}
