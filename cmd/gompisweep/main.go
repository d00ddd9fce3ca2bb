// Command gompisweep runs a command once for each row of a CSV file, on the ranks of a job.
//
//	gompirun -n 8 gompisweep -ranks 2 params.csv ./simulate -size {size} -rate {rate}
//
// docs/sweeps.md describes it.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/tasks"
	"github.com/gompirun/gompi/mpi/tasks/journal"
)

const usage = `Usage: gompirun [flags] gompisweep [flags] TABLE.csv COMMAND [ARGUMENTS]

Runs COMMAND for each row of the table, with each {name} replaced by the value in that column.
It prints the table with each row's outcome and output. Run it again to resume.

`

func main() {
	s := &sweep{}
	flag.IntVar(&s.ranks, "ranks", 1, "run the command as an MPI program of `n` ranks")
	flag.IntVar(&s.retries, "retries", 0, "run a row up to `n` more times if it fails")
	flag.DurationVar(&s.timeLimit, "time-limit", 0, "stop a row after this long, such as 90s or 2h")
	flag.Func("input", "a file or folder to copy to where the command runs; `path` may hold a {name}, and the flag may be repeated", appendTo(&s.inputs))
	flag.Func("output", "a file or folder that the command makes, to keep; likewise a `path`", appendTo(&s.outputs))
	flag.StringVar(&s.results, "results", "", "the `folder` for each row's output and files (default TABLE-results)")
	flag.StringVar(&s.decimalComma, "decimal-comma", "", "`how` to pass a value such as 0,5: point or keep")
	journalPath := flag.String("journal", "", "the journal's `file` (default TABLE.db)")
	flag.Usage = func() {
		fmt.Fprint(flag.CommandLine.Output(), usage)
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() < 2 {
		flag.Usage()
		os.Exit(2)
	}
	s.table, s.command = flag.Arg(0), flag.Args()[1:]
	if s.command[0] == "--" && len(s.command) > 1 {
		s.command = s.command[1:]
	}
	if err := s.check(); err != nil {
		fmt.Fprintln(os.Stderr, "gompisweep:", err)
		os.Exit(2)
	}
	stem := strings.TrimSuffix(s.table, filepath.Ext(s.table))
	s.results = cmp.Or(s.results, stem+"-results")
	s.task = tasks.Register("row", s.runRow)
	mpi.Main(func(w *mpi.World) error {
		var rows *table
		if place := w.Place(); place.Facet == 0 && place.Rank == 0 {
			var err error
			if rows, err = s.readTable(); err != nil { // a mistyped name leaves no journal behind
				return tasks.Run(w, func(*tasks.Task) error { return fmt.Errorf("%s: %w", s.table, err) })
			}
		}
		return tasks.Run(w, func(t *tasks.Task) error { return s.drive(t, rows) }, journal.File(cmp.Or(*journalPath, stem+".db")))
	}, mpi.WithSurvival())
	if s.failed > 0 { // only now, so that the other ranks end quietly
		fmt.Fprintf(os.Stderr, "gompisweep: %d rows did not succeed; the same command runs again those that failed\n", s.failed)
		os.Exit(1)
	}
}

func appendTo(list *[]string) func(string) error {
	return func(value string) error {
		*list = append(*list, value)
		return nil
	}
}
