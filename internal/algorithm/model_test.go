package algorithm

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gompirun/gompi/internal/reduce"
	"github.com/gompirun/gompi/test/testkit"
)

const element = 12

// heisenberg multiplies unit triangular 3x3 matrices: associative, and not commutative.
var heisenberg = &reduce.Kernel{Size: element, Apply: func(dst, left, right []byte) {
	le := binary.LittleEndian
	for at := 0; at < len(dst); at += element {
		l, r, d := left[at:], right[at:], dst[at:]
		le.PutUint32(d[8:], le.Uint32(l[8:])+le.Uint32(r[8:])+le.Uint32(l)*le.Uint32(r[4:]))
		le.PutUint32(d, le.Uint32(l)+le.Uint32(r))
		le.PutUint32(d[4:], le.Uint32(l[4:])+le.Uint32(r[4:]))
	}
}}

func builtinSum(kind reduce.Kind) *reduce.Kernel {
	k, _ := reduce.Builtin(reduce.Sum, kind)
	return k
}

// A trial is one rank's view of one call. Inputs are a function of rank, so each rank can model the result.
type trial struct {
	*runner
	rank, size, root, bytes int
	inPlace                 bool
	k                       *reduce.Kernel
}

func input(rank, n int) []byte {
	b, x := make([]byte, n), uint32(rank)*2654435761+1
	for i := range b {
		x = x*1664525 + 1013904223
		b[i] = byte(x >> 24)
	}
	return b
}

func (c trial) reduced(ranks, n int) []byte {
	total := input(0, n)
	for rank := 1; rank < ranks; rank++ {
		c.k.Apply(total, total, input(rank, n))
	}
	return total
}

// buffers returns this rank's input, and a receive buffer that may be the same.
func (c trial) buffers(n int) (send, recv []byte) {
	if send = input(c.rank, n); c.inPlace {
		return send, send
	}
	return send, input(-1, n)
}

// blocks has a block of size(i) for each rank. Ragged ones are in reverse order, with gaps.
func (c trial) blocks(ragged bool, size func(i int) int) table {
	b, end := table{Blocks: Blocks{make([]int, c.size), make([]int, c.size)}}, 0
	for i := range c.size {
		if ragged {
			i, end = c.size-1-i, end+1
		}
		b.Sizes[i], b.Offsets[i] = size(i), end
		end += size(i)
	}
	b.data = input(-2, end)
	return b
}

func filled(b table, source func(i int) int) table {
	b.data = slices.Clone(b.data)
	for i, count := range b.Sizes {
		copy(b.block(i), input(source(i), count))
	}
	return b
}

func (c trial) even(int) int     { return c.bytes }
func (c trial) uneven(i int) int { return (i + 1) % 3 * c.bytes }
func identity(i int) int         { return i }

// gathered runs a gather of some kind, and returns its result and the model's.
func (c trial) gathered(receives bool, recv table, run func(send []byte, recv table) error) (got, want []byte, err error) {
	send := input(c.rank, recv.Sizes[c.rank])
	if !receives {
		return nil, nil, run(send, table{})
	}
	if c.inPlace {
		send = append(recv.block(c.rank)[:0], send...)
	}
	return recv.data, filled(recv, identity).data, run(send, recv)
}

func (c trial) scattered(send table, run func(send table, recv []byte) error) (got, want []byte, err error) {
	send, recv := filled(send, identity), make([]byte, send.Sizes[c.rank])
	if c.rank != c.root {
		send = table{}
	} else if c.inPlace {
		recv = send.block(c.rank)
	}
	return recv, input(c.rank, len(recv)), run(send, recv)
}

func (c trial) transposed(b table, run func(send, recv table) error) (got, want []byte, err error) {
	send := filled(b, func(i int) int { return c.rank*c.size + i })
	if c.inPlace {
		b = send
	}
	return b.data, filled(b, func(i int) int { return i*c.size + c.rank }).data, run(send, b)
}

func (c trial) reduceScattered(b table, run func(send, recv []byte) error) (got, want []byte, err error) {
	send, recv := c.buffers(len(b.data))
	recv, b.data = recv[:b.Sizes[c.rank]], c.reduced(c.size, len(b.data))
	return recv, b.block(c.rank), run(send, recv)
}

// calls is keyed by collective, as in a setting, and by variant.
var calls = map[string]func(c trial) (got, want []byte, err error){
	"barrier/": func(c trial) (_, _ []byte, err error) { return nil, nil, c.run(Barrier, 0, nil, nil, nil) },
	"bcast/": func(c trial) (_, _ []byte, err error) {
		data := input(c.rank, c.bytes)
		return data, input(c.root, c.bytes), c.run(Bcast, c.root, nil, data, nil)
	},
	"reduce/": func(c trial) (_, _ []byte, err error) {
		send, recv := c.buffers(c.bytes)
		if c.rank != c.root {
			return send, input(c.rank, c.bytes), c.run(Reduce, c.root, send, nil, c.k)
		}
		return recv, c.reduced(c.size, c.bytes), c.run(Reduce, c.root, send, recv, c.k)
	},
	"allreduce/": func(c trial) (_, _ []byte, err error) {
		send, recv := c.buffers(c.bytes)
		if err = c.run(Allreduce, 0, send, recv, c.k); !c.inPlace && !bytes.Equal(send, input(c.rank, c.bytes)) {
			err = fmt.Errorf("the send buffer changed")
		}
		return recv, c.reduced(c.size, c.bytes), err
	},
	"scan/": func(c trial) (_, _ []byte, err error) {
		send, recv := c.buffers(c.bytes)
		return recv, c.reduced(c.rank+1, c.bytes), c.run(Scan, 0, send, recv, c.k)
	},
	"scan/exclusive": func(c trial) (_, want []byte, err error) {
		send, recv := c.buffers(c.bytes)
		if want = slices.Clone(recv); c.rank > 0 {
			want = c.reduced(c.rank, c.bytes)
		}
		return recv, want, c.run(Exscan, 0, send, recv, c.k)
	},
	"gather/": func(c trial) (_, _ []byte, err error) {
		return c.gathered(c.rank == c.root, c.blocks(false, c.even), func(s []byte, r table) error { return c.run(Gather, c.root, s, r.data, nil) })
	},
	"gather/v": func(c trial) (_, _ []byte, err error) {
		return c.gathered(c.rank == c.root, c.blocks(true, c.uneven), func(s []byte, r table) error { return c.runBlocks(Gatherv, c.root, table{data: s}, r, nil) })
	},
	"scatter/": func(c trial) (_, _ []byte, err error) {
		return c.scattered(c.blocks(false, c.even), func(s table, r []byte) error { return c.run(Scatter, c.root, s.data, r, nil) })
	},
	"scatter/v": func(c trial) (_, _ []byte, err error) {
		return c.scattered(c.blocks(true, c.uneven), func(s table, r []byte) error { return c.runBlocks(Scatterv, c.root, s, table{data: r}, nil) })
	},
	"allgather/": func(c trial) (_, _ []byte, err error) {
		return c.gathered(true, c.blocks(false, c.even), func(s []byte, r table) error { return c.run(Allgather, 0, s, r.data, nil) })
	},
	"allgather/v": func(c trial) (_, _ []byte, err error) {
		return c.gathered(true, c.blocks(c.root%2 == 0, c.uneven), func(s []byte, r table) error { return c.runBlocks(Allgatherv, 0, table{data: s}, r, nil) })
	},
	"alltoall/": func(c trial) (_, _ []byte, err error) {
		return c.transposed(c.blocks(false, c.even), func(s, r table) error { return c.run(Alltoall, 0, s.data, r.data, nil) })
	},
	"alltoall/v": func(c trial) (_, _ []byte, err error) {
		return c.transposed(c.blocks(true, func(i int) int { return c.uneven(i + c.rank) }), func(s, r table) error { return c.runBlocks(Alltoallv, 0, s, r, nil) })
	},
	"reducescatter/": func(c trial) (_, _ []byte, err error) {
		return c.reduceScattered(c.blocks(false, c.even), func(s, r []byte) error { return c.run(ReduceScatter, 0, s, r, c.k) })
	},
	"reducescatter/v": func(c trial) (_, _ []byte, err error) {
		b := c.blocks(false, c.uneven)
		return c.reduceScattered(b, func(s, r []byte) error { return c.runBlocks(ReduceScatter, 0, table{data: s}, table{b.Blocks, r}, c.k) })
	},
}

func (c trial) check(name string) error {
	got, want, err := calls[name](c)
	if err == nil && !bytes.Equal(got, want) {
		err = fmt.Errorf("%s of %d bytes, root %d, in place %t, commutative %t: wrong result",
			name, c.bytes, c.root, c.inPlace, c.k.Commutative)
	}
	return err
}

// callsOf returns the calls that a setting affects.
func callsOf(spec string) (names []string) {
	op, _, _ := strings.Cut(spec, "=")
	for name := range calls {
		if strings.HasPrefix(name, op+"/") {
			names = append(names, name)
		}
	}
	return names
}

func everySetting() []string {
	specs := Settings()
	for _, op := range opNames {
		specs = append(specs, op+"=auto")
	}
	return specs
}

func TestEveryAlgorithmAgreesWithTheModel(t *testing.T) {
	shrinkPieces(t)
	for _, spec := range everySetting() {
		t.Run(spec, func(t *testing.T) {
			names, turn := callsOf(spec), 0
			for _, l := range layouts {
				for _, size := range []int{1, 2, 3, 5, 7, 8, 10} {
					turn++
					runRanks(t, size, l, spec, func(r *runner, rank int) error { return checkVariants(r, rank, size, names, turn) })
				}
			}
		})
	}
}

func checkVariants(r *runner, rank, size int, names []string, turn int) error {
	kernels := []*reduce.Kernel{heisenberg, builtinSum(reduce.Int32)}
	for i, elements := range []int{0, 1, 7, 37} {
		for mode := range 4 {
			if !testkit.Full() && i < 3 && mode != (turn+i)%4 {
				continue
			}
			root := (turn + 4*i + mode) % size
			for _, name := range names {
				if err := (trial{r, rank, size, root, elements * element, mode/2 == 0, kernels[mode%2]}).check(name); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func TestAllRanksGetTheSameBits(t *testing.T) {
	shrinkPieces(t)
	const size = 7
	for _, spec := range Settings() {
		for _, l := range layouts {
			if !strings.HasPrefix(spec, "allreduce=") {
				continue
			}
			var results [size][]byte
			runRanks(t, size, l, spec, func(r *runner, rank int) error {
				results[rank] = input(rank, 1024)
				return r.run(Allreduce, 0, results[rank], results[rank], builtinSum(reduce.Half))
			})
			for rank := range results {
				if !bytes.Equal(results[rank], results[0]) {
					t.Errorf("%s on %s: ranks 0 and %d rounded differently", spec, l.name, rank)
				}
			}
		}
	}
}

func TestAFailureEndsTheCallAndNotTheRunner(t *testing.T) {
	shrinkPieces(t)
	const size = 5
	for _, spec := range everySetting() {
		choices, _ := Choices{}.With(spec)
		for _, l := range layouts {
			peer := &lonelyPeer{}
			r := newRunner(peer, l.of(size), 0, choices)
			for _, name := range callsOf(spec) {
				for _, left := range []int{0, 1, 3, 1 << 30} {
					peer.left = left
					_, _, err := calls[name](trial{r, 0, size, 1, 20 * element, false, builtinSum(reduce.Int32)})
					if peer.left < -1 || (peer.left < 0) != (err != nil) {
						t.Fatalf("%s %s on %s: error %v after %d failed transfers", spec, name, l.name, err, -peer.left)
					}
				}
			}
		}
	}
}
