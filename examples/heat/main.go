// Heat lets a warm box cool. Each rank has a block of the box, and in every step swaps its faces with its neighbours.
// The box is saved to one file, from which a run on any number of ranks goes on.
//
//	gompirun -n 4 bin/heat -size 64x64x64 -steps 100 -checkpoint box.heat
//	gompirun -facets 2 -n 3 bin/heat -size 64x64x64 -steps 200 -checkpoint box.heat
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/gompirun/gompi/mpi"
)

type settings struct {
	shape        shape
	steps, every int
	checkpoint   string
}

func main() {
	s := settings{shape: shape{64, 64, 64}}
	flag.Var(&s.shape, "size", "the box's `cells` in each dimension")
	flag.IntVar(&s.steps, "steps", 100, "the step at which to stop")
	flag.StringVar(&s.checkpoint, "checkpoint", "", "the `file` to go on from if it exists, and to save the box in")
	flag.IntVar(&s.every, "every", 0, "the steps between checkpoints; 0 saves only at the end")
	flag.Parse()
	mpi.Main(func(w *mpi.World) error { return simulate(w, s, os.Stdout) })
}

func simulate(w *mpi.World, s settings, out io.Writer) error {
	all, err := w.Port("all")
	if err != nil {
		return err
	}
	if all.Rank() != 0 {
		out = io.Discard
	}
	grid, err := all.Grid(s.shape[:], nil) // it puts the smallest faces between facets
	if err != nil {
		return err
	}
	b := newBlock(grid, s.shape)
	fmt.Fprintf(out, "%v cells on %v ranks\n", &s.shape, (*shape)(grid.Dims()))
	if s.checkpoint != "" {
		if err := b.load(all.Comm, s.checkpoint); err == nil {
			fmt.Fprintf(out, "going on from step %d of %s\n", b.step, s.checkpoint)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}

	first, sent, spent := b.step, int64(0), time.Duration(0)
	for b.step < s.steps {
		sentBefore, start := w.WANBytes(), time.Now()
		if err := b.swapFaces(); err != nil {
			return err
		}
		b.diffuse()
		sent, spent = sent+w.WANBytes()-sentBefore, spent+time.Since(start)
		if s.checkpoint != "" && (b.step == s.steps || s.every > 0 && b.step%s.every == 0) {
			if err := b.save(all.Comm, s.checkpoint); err != nil {
				return err
			}
		}
	}

	totals, err := mpi.AllreduceValue(all.Comm, [2]float64{b.heat(), float64(sent)}, mpi.Sum)
	if err != nil {
		return err
	}
	if steps := b.step - first; steps > 0 {
		fmt.Fprintf(out, "a step took %v, and sent %.0f bytes between facets\n", spent/time.Duration(steps), totals[1]/float64(steps))
	}
	fmt.Fprintf(out, "the heat after step %d is %.9g\n", b.step, totals[0])
	return nil
}

// A shape counts cells in each dimension. It is a flag.Value.
type shape [3]int

func (s *shape) String() string { return fmt.Sprintf("%dx%dx%d", s[0], s[1], s[2]) }

func (s *shape) Set(text string) error {
	const longest = 1 << 16
	_, err := fmt.Sscanf(text+"\n", "%dx%dx%d\n", &s[0], &s[1], &s[2])
	if err != nil || min(s[0], s[1], s[2]) < 1 || max(s[0], s[1], s[2]) > longest {
		return fmt.Errorf("give three numbers from 1 to %d, as in 48x48x768", longest)
	}
	return nil
}
