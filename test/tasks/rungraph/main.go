// Command rungraph runs the test graph with a journal, and prints its result.
//
// It talks to its test through files in the working directory. It is slow until
// "hurry" exists. Each task adds its number to "ran". A rank that is well under
// way puts its process id in "working-FACET-RANK".
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/gompirun/gompi/mpi/tasks"
	"github.com/gompirun/gompi/mpi/tasks/journal"
	"github.com/gompirun/gompi/test/tasks/graph"
)

func main() {
	size := flag.Int("size", 10_000, "tasks")
	widest := flag.Int("widest", 2, "ranks")
	flag.Parse()
	ran, err := os.OpenFile("ran", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	check(err)
	var started atomic.Int32
	graph.Observe(func(t *tasks.Task, n graph.Node) {
		_, err := fmt.Fprintln(ran, n.Number)
		check(err)
		if place := t.Comm().World().Place(); started.Add(1) == 60 {
			name := fmt.Sprintf("working-%s-%d", place.FacetName, place.Rank)
			check(os.WriteFile(name, []byte(strconv.Itoa(os.Getpid())), 0o666))
		}
		if _, err := os.Stat("hurry"); err != nil {
			time.Sleep(25 * time.Millisecond)
		}
	})
	tasks.Main(func(t *tasks.Task) error {
		result, err := graph.Submit(t, *size, *widest).Get()
		fmt.Println("result", result)
		return err
	}, journal.File("journal.db"))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
