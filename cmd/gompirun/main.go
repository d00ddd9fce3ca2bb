// Command gompirun starts MPI jobs: on this host, over ssh or Slurm, and across clusters.
// Run gompirun --help, or see docs/gompirun.md.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/gompirun/gompi/internal/wire"
	"github.com/gompirun/gompi/launcher"
)

const usageCode = 2

// subcommands is filled by the file of each.
var subcommands = map[string]func(args []string) int{}

// version is set by make dist.
var version string

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	switch {
	case len(args) == 0:
		fmt.Fprint(os.Stderr, help)
		return usageCode
	case len(args) == 1 && args[0] == "agent":
		return launcher.AgentMain()
	case subcommands[args[0]] != nil:
		return subcommands[args[0]](args[1:])
	}
	options, err := parse(args)
	switch {
	case errors.Is(err, errHelp):
		fmt.Print(help)
		return 0
	case errors.Is(err, errVersion):
		if build, ok := debug.ReadBuildInfo(); ok && version == "" {
			version = build.Main.Version
		}
		fmt.Printf("gompirun %s (protocol %d, %s, %s/%s)\n", version, wire.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
		return 0
	case err != nil:
		fmt.Fprintln(os.Stderr, "gompirun:", err)
		return usageCode
	}
	return launcher.Run(options)
}
