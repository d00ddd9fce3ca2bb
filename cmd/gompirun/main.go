// Command gompirun starts MPI jobs: on this host, over ssh or Slurm, and across clusters.
// Run gompirun --help, or see docs/gompirun.md.
package main

import (
	"os"

	"github.com/gompirun/gompi/launcher/cli"
)

// version is set by make dist.
var version string

func main() { os.Exit(cli.Main(version, os.Args[1:])) }
