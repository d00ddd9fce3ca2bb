package mpi_test

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gompirun/gompi/collectives"
	"github.com/gompirun/gompi/mpi"
)

// A bucket sort: rank i gets the values from 10i to 10i+9.
func ExampleAlltoallSlices() {
	inputs := [][]int{{27, 3, 14}, {8, 21}, {19, 1, 12, 25}}
	err := mpi.Run(context.Background(), 3, func(w *mpi.World) error {
		buckets := make([][]int, w.Size())
		for _, v := range inputs[w.Rank()] {
			buckets[v/10] = append(buckets[v/10], v)
		}
		received, err := mpi.AlltoallSlices(w.Comm, buckets)
		if err != nil {
			return err
		}
		own := slices.Concat(received...)
		slices.Sort(own)
		all, err := mpi.GatherSlices(w.Comm, own, 0)
		if w.Rank() == 0 {
			fmt.Println(all)
		}
		return err
	})
	fmt.Println(err)
	// Output:
	// [[1 3 8] [12 14 19] [21 25 27]]
	// <nil>
}

// A long domain is cut across its long side, and each rank learns of its neighbours.
func ExampleComm_Grid() {
	err := mpi.Run(context.Background(), 4, func(w *mpi.World) error {
		shape := []int{48, 768}
		grid, err := w.Grid(shape, nil)
		if err != nil {
			return err
		}
		start, size := grid.Block(shape)
		starts := []int{-1, -1, -1, -1} // behind and ahead, in each dimension
		err = grid.NeighborAllgather(mpi.Value(&start[1]), mpi.Slice(starts))
		if grid.Rank() == 1 {
			fmt.Println(grid.Dims(), start, size, starts)
		}
		return errors.Join(err, grid.Free())
	})
	fmt.Println(err)
	// Output:
	// [1 4] [0 192] [48 192] [-1 -1 0 384]
	// <nil>
}

// A broadcast of the program's own, in which each rank passes the data to the next.
func ExampleComm_DupWithAlgorithms() {
	passOn := func(ctx context.Context, p collectives.Peer, data []byte, root int) error {
		if p.Rank() != root {
			if err := p.Recv(ctx, (p.Rank()+p.Size()-1)%p.Size(), data); err != nil {
				return err
			}
		}
		if next := (p.Rank() + 1) % p.Size(); next != root {
			return p.Send(ctx, next, data)
		}
		return nil
	}
	err := mpi.Run(context.Background(), 4, func(w *mpi.World) error {
		c, err := w.DupWithAlgorithms(mpi.Algorithms{Choose: "allreduce=ring", Bcast: passOn})
		if err != nil {
			return err
		}
		v := 10 * c.Rank()
		if err = c.Bcast(mpi.Value(&v), 2); c.Rank() == 1 {
			fmt.Println(v)
		}
		return errors.Join(err, c.Free())
	})
	fmt.Println(err)
	// Output:
	// 20
	// <nil>
}
