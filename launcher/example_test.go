package launcher_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"syscall"

	"github.com/gompirun/gompi/launcher"
)

// Two jobs run at once, each with its own input, environment and output.
func Example() {
	job, err := launcher.ParseArgs("-n", "2", "sh", "-c", `if read line; then echo "$NAME read $line on rank $PMI_RANK"; fi`)
	if err != nil {
		log.Fatal(err)
	}
	var runs [2]*launcher.Run
	var outputs [2]strings.Builder
	for i, name := range []string{"first", "second"} {
		runs[i], err = launcher.Start(context.Background(), job, launcher.Options{
			Env:    append(os.Environ(), "NAME="+name),
			Stdin:  strings.NewReader(fmt.Sprintln("input", i)),
			Stdout: &outputs[i],
			Stderr: os.Stderr,
		})
		if err != nil {
			log.Fatal(err)
		}
	}
	for i, run := range runs {
		if err := run.Wait(); err != nil {
			log.Fatal(err)
		}
		fmt.Print(outputs[i].String())
	}
	// Output:
	// first read input 0 on rank 0
	// second read input 1 on rank 0
}

func ExampleParseJob() {
	job, err := launcher.ParseJob([]byte(`
run: "true"
facets:
  - {name: campus, np: 2}
  - {name: cloud, run: sh -c 'exit 0'}
`))
	if err != nil {
		log.Fatal(err)
	}
	run, err := launcher.Start(context.Background(), job, launcher.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.Wait())
	for _, rank := range run.Status() {
		fmt.Println(rank.Facet, rank.Rank, rank.State, rank.Code)
	}
	// Output:
	// <nil>
	// campus 0 exited 0
	// campus 1 exited 0
	// cloud 0 exited 0
}

func ExampleRun_Signal() {
	job, err := launcher.ParseArgs("-n", "2", "sleep", "600")
	if err != nil {
		log.Fatal(err)
	}
	run, err := launcher.Start(context.Background(), job, launcher.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := run.Signal(syscall.SIGTERM); err != nil {
		log.Fatal(err)
	}
	var exit *launcher.ExitError
	if errors.As(run.Wait(), &exit) {
		fmt.Println(exit.Code)
	}
	// Output: 143
}
