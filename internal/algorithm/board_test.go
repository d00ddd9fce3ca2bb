package algorithm

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/gompirun/gompi/internal/board"
	"github.com/gompirun/gompi/internal/reduce"
	"github.com/gompirun/gompi/internal/schedule"
)

// The modes of runRanks.
const withBoards, crowded = " boards", " crowded"

type fakeBoard struct {
	memory []byte
	woken  []chan struct{}
}

// A fakeMember sleeps at every wait.
type fakeMember struct {
	*board.Board
	woken chan struct{}
	asked bool
}

func (n *network) joinBoard(members []int, rank int) *fakeMember {
	if len(members) < 2 {
		return nil
	}
	if n.boards == nil {
		n.boards = map[int]*fakeBoard{}
	}
	b, self := n.boards[members[0]], slices.Index(members, rank)
	if b == nil {
		b = &fakeBoard{memory: make([]byte, board.Size(len(members)))}
		for range members {
			b.woken = append(b.woken, make(chan struct{}, 1))
		}
		n.boards[members[0]] = b
	}
	return &fakeMember{woken: b.woken[self], Board: board.New(b.memory, len(members), self, func(member int) {
		select {
		case b.woken[member] <- struct{}{}:
		default:
		}
	})}
}

func (m *fakeMember) use(r *schedule.Runner, rounds int) {
	r.UseBoard(m.Board, rounds, board.Call{}, m)
}

// AwaitBoard first says that each wait is not over, as Finish does.
func (m *fakeMember) AwaitBoard(c *board.Cursor) (bool, error) {
	if m.asked = !m.asked; m.asked {
		return false, nil
	}
	for c.AskForWake(); !c.Ready(); c.AskForWake() {
		select {
		case <-m.woken:
		case <-time.After(time.Second): // of the test's own clock, which moves only when all sleep
		}
	}
	return true, nil
}

func (*fakeMember) Mismatch(int) error { return errors.New("mismatch") }

func (*fakeMember) CheckSize(int, int, int) error { return errors.New("wrong size") }

func TestBoardsAgreeWithTheModel(t *testing.T) {
	shrinkPieces(t)
	names, turn := slices.Sorted(maps.Keys(calls)), 0
	for _, mode := range []string{withBoards, withBoards + crowded} {
		for _, l := range []layout{oneHost, layouts[4], layouts[5]} {
			for _, size := range []int{2, 3, 5, 8, 11} {
				turn++
				runRanks(t, size, l, mode, func(r *runner, rank int) error { return checkVariants(r, rank, size, names, turn) })
			}
		}
	}
}

// Sums of 16-bit floats show any change in the grouping of operands.
func TestBoardsGiveTheBitsThatMessagesDo(t *testing.T) {
	results := func(size, n int, l layout, mode string) [][]byte {
		all, k := make([][]byte, size), builtinSum(reduce.Half)
		runRanks(t, size, l, mode, func(r *runner, rank int) error {
			operand := input(rank, n*size)
			for i := 1; i < len(operand); i += 2 {
				operand[i] &= 0x9f // no infinities
			}
			everywhere, atRoot, share := make([]byte, n), make([]byte, n), make([]byte, n)
			defer func() { all[rank] = slices.Concat(everywhere, atRoot, share) }()
			return errors.Join(r.run(Allreduce, 0, operand[:n], everywhere, k), r.run(Reduce, size/2, operand[:n], atRoot[:n*count(rank == size/2)], k),
				r.run(ReduceScatter, 0, operand, share, k))
		})
		return all
	}
	for _, size := range []int{2, 3, 6, 7, 37} {
		for _, n := range []int{64, 1000, 40 << 10} {
			for _, l := range []layout{oneHost, layouts[4]} {
				for _, mode := range []string{" ", crowded} {
					if (size < 37 || n <= 1000) && !slices.EqualFunc(results(size, n, l, mode), results(size, n, l, mode+withBoards), bytes.Equal) {
						t.Errorf("%d bytes among %d ranks on %s%s", n, size, l.name, mode)
					}
				}
			}
		}
	}
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// A host of many cores is not to be had everywhere, so this counts what would take the time there.
func TestCostOnABoardOfManyCores(t *testing.T) {
	const size, n = 128, 64
	for name, c := range map[string]struct {
		Shape
		rounds, reads, copied int // the most at any rank
	}{
		"Barrier":          {Shape{Op: Barrier}, 2, 16 + 8, 0},
		"Allreduce":        {Shape{Op: Allreduce, Send: n, Recv: n, Element: 8}, 2, 16 + 8, 2 * n},
		"a long Allreduce": {Shape{Op: Allreduce, Send: maxPost, Recv: maxPost, Element: 8}, 2, 2 * size, 2 * maxPost},
		"Bcast":            {Shape{Op: Bcast, Recv: n}, 1, 1, n},
		"a long Bcast":     {Shape{Op: Bcast, Recv: 32 * maxPost}, 32, 32, 32 * maxPost},
		"Scatter":          {Shape{Op: Scatter, Send: size * n, Recv: n}, 1, 1, size * n},
		"Allgather":        {Shape{Op: Allgather, Send: n, Recv: size * n}, 1, size, (size + 1) * n},
		"Alltoall":         {Shape{Op: Alltoall, Send: size * n, Recv: size * n}, 1, size, 2 * size * n},
	} {
		c.Board = true
		for rank := range size {
			got := NewPlanner(oneHost.of(size), rank, Remote{}, Choices{}).Plan(&Call{Shape: c.Shape}).Cost()
			if got.Messages > 0 || got.Rounds != c.rounds || got.Reads > c.reads || got.Copied > c.copied {
				t.Fatalf("%s costs rank %d %+v", name, rank, got)
			}
		}
	}
}
