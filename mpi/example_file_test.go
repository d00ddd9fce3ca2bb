package mpi_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gompirun/gompi/mpi"
)

// Each rank writes one column of a table.
func ExampleFile() {
	folder := get(os.MkdirTemp("", "example"))
	defer os.RemoveAll(folder)
	name := filepath.Join(folder, "table")

	must(mpi.Run(context.Background(), 3, func(w *mpi.World) error {
		f, err := mpi.OpenFile(w.Comm, name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
		if err != nil {
			return err
		}
		const rows = 2
		cell := mpi.TypeOf[byte]()
		column := cell.Subarray([]int{rows, w.Size()}, []int{rows, 1}, []int{0, w.Rank()})
		if err := f.SetView(0, cell, column); err != nil {
			return err
		}
		if _, err := f.WriteAll(mpi.Slice([]byte{'a' + byte(w.Rank()), 'A' + byte(w.Rank())})); err != nil {
			return err
		}
		return f.Close()
	}))
	fmt.Println(string(get(os.ReadFile(name))))
	// Output: abcABC
}

// The ranks add to a histogram whose bins are dealt out among them.
func ExampleAllocateWindow() {
	must(mpi.Run(context.Background(), 3, func(w *mpi.World) error {
		bins, err := mpi.AllocateWindow[int64](w.Comm, 2)
		if err != nil {
			return err
		}
		for _, bin := range []int{0, 1, w.Rank()} {
			if err := bins.Accumulate([]int64{1}, bin/2, bin%2, mpi.Sum); err != nil {
				return err
			}
		}
		if err := bins.Fence(); err != nil {
			return err
		}
		if w.Rank() == 0 {
			fmt.Println(bins.Local())
		}
		return bins.Free()
	}))
	// Output: [4 4]
}
