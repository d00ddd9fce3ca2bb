package program_test

import (
	"context"
	"fmt"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/tasks"
	"github.com/gompirun/gompi/mpi/tasks/program"
)

var echo = program.Register("echo", "echo", "hello,")

func Example() {
	err := mpi.Run(context.Background(), 2, func(w *mpi.World) error {
		return tasks.Run(w, func(t *tasks.Task) error {
			result, err := echo.Submit(t, program.Call{Args: []string{"$HOME; *"}}).Get()
			fmt.Print(result.Stdout.Text)
			return err
		})
	})
	if err != nil {
		fmt.Println(err)
	}
	// Output: hello, $HOME; *
}
