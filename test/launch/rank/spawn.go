package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/gompirun/gompi/mpi"
)

// spawn has the last rank start three more, which say where they are and what a name of the first rank's stands for.
func spawn(w *mpi.World) error {
	if parents := w.Parent(); parents != nil {
		address, err := w.Lookup("greeting")
		fmt.Println(w.Rank(), "on", w.Place().Host, "finds", address)
		return errors.Join(err, parents.Barrier())
	}
	c := all(w)
	if c.Rank() == 0 {
		if err := w.Publish("greeting", "hello"); err != nil {
			return err
		}
	}
	children, err := c.Spawn(c.Size()-1, mpi.Program{Args: os.Args, Ranks: 3})
	if err != nil {
		return err
	}
	return children.Barrier()
}

// replace spawns a rank that dies, and then one in its place.
func replace(w *mpi.World) error {
	if parents := w.Parent(); parents != nil {
		if err := parents.Barrier(); os.Getenv("DIES") != "" || err != nil {
			w.Kill()
		}
		return mpi.SendGob(parents, "replaced", 0, 0)
	}
	for _, dies := range []string{"yes", ""} {
		child, err := w.Spawn(0, mpi.Program{Args: os.Args, Ranks: 1, Env: []string{"DIES=" + dies}})
		if err != nil {
			return err
		}
		_ = child.Barrier() // a death shows below too
		word, _, err := mpi.RecvGob[string](child, 0, 0)
		fmt.Println(word, errors.Is(err, mpi.ErrProcFailed))
	}
	return nil
}
