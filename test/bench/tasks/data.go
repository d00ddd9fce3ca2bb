package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/gompirun/gompi/mpi/tasks"
)

var descend *tasks.Func[int, int]

func init() {
	descend = tasks.Register("descend", func(t *tasks.Task, depth int) (int, error) {
		if depth == 0 {
			return 0, io.EOF
		}
		return descend.Submit(t, depth-1).Get()
	})
}

func deepError(t *tasks.Task) error {
	start := time.Now()
	if _, err := descend.Submit(t, *count).Get(); !errors.Is(err, io.EOF) {
		return fmt.Errorf("the error is not the deepest task's: %w", err)
	}
	fmt.Printf("an error at depth %d: %.3f s\n", *count, time.Since(start).Seconds())
	return nil
}

var measure = tasks.Register("measure", func(_ *tasks.Task, input tasks.Future[[]byte]) (int, error) {
	data, err := input.Get()
	return len(data), err
})

// sharedInput needs two facets, "0" and "1".
func sharedInput(t *tasks.Task) error {
	const size = 64 << 20
	input := tasks.Put(t, make([]byte, size))
	futures := make([]tasks.Future[int], *count)
	for i := range futures {
		futures[i] = measure.Submit(t, input, tasks.On(tasks.Facet("1")))
	}
	_, err := tasks.GetAll(futures)
	fmt.Printf("64 MiB for %d tasks at another facet: sent %.3f times\n", *count, float64(t.Comm().World().WANBytes())/size)
	return err
}

var large = tasks.Register("large", func(_ *tasks.Task, i int) ([]byte, error) {
	result := make([]byte, 2<<20)
	binary.BigEndian.PutUint64(result, uint64(i))
	return result, nil
})

// largeResults keeps no future, so the memory that it takes is the pool's and the journal's.
func largeResults(t *tasks.Task) error {
	for i := range *count - 1 {
		large.Submit(t, i)
	}
	_, err := large.Submit(t, *count, tasks.Priority(-1)).Get()
	fmt.Printf("%d results of 2 MiB: at most %d MiB resident on the first rank\n", *count, peakMiB())
	return err
}
