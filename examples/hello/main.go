// Hello greets from every rank, and adds up a number from each across all facets.
//
//	gompirun -n 4 bin/hello
//	gompirun -facets 2 -n 2 bin/hello
package main

import (
	"fmt"

	"github.com/gompirun/gompi/mpi"
)

func main() { mpi.Main(hello) }

func hello(w *mpi.World) error {
	all, err := w.Port("all")
	if err != nil {
		return err
	}
	fmt.Printf("hello from rank %d of %d in facet %d on %s\n", w.Rank(), w.Size(), all.Facet(), w.Place().Host)

	sum, err := mpi.AllreduceValue(all.Comm, all.Rank()+1, mpi.Sum)
	if err != nil {
		return err
	}
	if all.Rank() == 0 {
		fmt.Printf("the numbers from 1 to %d add up to %d\n", all.Size(), sum)
	}
	return nil
}
