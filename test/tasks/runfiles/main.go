// Command runfiles passes a growing file along a chain of tasks, which prefer each facet in turn.
//
// Once the chain is half done, and its file is at facet b alone, the driver makes "halfway" in its
// working directory, and waits until "hurry" exists. It saves the last file as "chain.txt".
package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gompirun/gompi/mpi/tasks"
)

type step struct {
	Number   int
	Previous tasks.Future[tasks.File]
}

var extend = tasks.Register("extend", func(t *tasks.Task, s step) (tasks.File, error) {
	previous, err := s.Previous.Get()
	if err != nil {
		return tasks.File{}, err
	}
	path, err := previous.Path()
	if err != nil {
		return tasks.File{}, err
	}
	text, err := os.ReadFile(path)
	if err = errors.Join(err, os.WriteFile(path, fmt.Appendf(text, " %d", s.Number), 0o666)); err != nil {
		return tasks.File{}, err
	}
	fmt.Println("step", s.Number)
	return tasks.NewFile(t, path)
})

func main() {
	tasks.Main(func(t *tasks.Task) error {
		seed, err := tasks.NewFile(t, "seed.txt")
		if err != nil {
			return err
		}
		chain := tasks.Put(t, seed)
		for i, facet := range "babbbaba" {
			chain = extend.Submit(t, step{i, chain}, tasks.Prefer(tasks.Facet(string(facet))))
			if _, err := chain.Get(); err != nil {
				return err
			}
			if i == 4 {
				if err := pause(); err != nil {
					return err
				}
			}
		}
		last, err := chain.Get()
		return errors.Join(err, last.Save("chain.txt"))
	})
}

func pause() error {
	if err := os.WriteFile("halfway", nil, 0o666); err != nil {
		return err
	}
	for {
		if _, err := os.Stat("hurry"); !errors.Is(err, os.ErrNotExist) {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
}
