// Command visitor is both ends of a job whose optional facet comes and goes until the file "done" exists.
package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/gompirun/gompi/mpi"
)

func main() { mpi.Main(run) }

func run(w *mpi.World) error {
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		defer cancel()
		for _, err := os.Stat("done"); err != nil; _, err = os.Stat("done") {
			time.Sleep(50 * time.Millisecond)
		}
	}()
	for {
		other, err := w.NextFacet(ctx)
		select {
		case <-ctx.Done():
			return nil
		default:
		}
		if err != nil {
			return err
		}
		if err := other.Barrier(); err != nil {
			return err
		}
		fmt.Println(os.Getenv("GOMPI_FACET"), "has met the other")
		// Nothing is ever sent, so this ends when a facet is lost.
		_, err = other.Recv(mpi.Value(new(int)), 0, 0)
		fmt.Println(os.Getenv("GOMPI_FACET"), "has lost the other:", err)
	}
}
