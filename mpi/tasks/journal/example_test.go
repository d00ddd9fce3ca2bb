package journal_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/tasks"
	"github.com/gompirun/gompi/mpi/tasks/journal"
)

var double = tasks.Register("double", func(_ *tasks.Task, x int) (int, error) {
	fmt.Println("doubling", x)
	return 2 * x, nil
})

func ExampleFile() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	driver := func(t *tasks.Task) error {
		y, err := double.Submit(t, 21).Get()
		fmt.Println(y)
		return err
	}
	for range 2 {
		err := mpi.Run(context.Background(), 2, func(w *mpi.World) error {
			return tasks.Run(w, driver, journal.File(filepath.Join(dir, "journal.db")))
		})
		if err != nil {
			fmt.Println(err)
		}
	}
	// Output:
	// doubling 21
	// 42
	// 42
}
