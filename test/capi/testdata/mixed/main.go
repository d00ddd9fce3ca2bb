// Mixed is the Go facet of a job whose others run examples/c/facets.c and examples/python/facets.py.
package main

import (
	"fmt"

	"github.com/gompirun/gompi/mpi"
)

func main() {
	mpi.Main(func(w *mpi.World) error {
		all, err := w.Port("all")
		if err != nil {
			return err
		}
		total, err := mpi.AllreduceValue(all.Comm, int32(1), mpi.Sum)
		if w.Rank() == 0 {
			fmt.Printf("Go: facet %d of %d has %d of the %d ranks\n", all.Facet(), all.FacetCount(), w.Size(), total)
		}
		return err
	})
}
