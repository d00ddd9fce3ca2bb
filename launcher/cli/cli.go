// Package cli is the gompirun command: its subcommands, and its hold on the process's
// signals and streams. To start jobs from a program of your own, use package launcher.
package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/gompirun/gompi/internal/wire"
	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/cmdline"
)

const usageCode = 2

var subcommands = map[string]func(args []string) int{
	"check": checkCommand, "cloud": cloudCommand, "invite": inviteCommand, "join": joinCommand, "keygen": keygenCommand, "relay": relayCommand, "status": statusCommand,
}

// Main runs gompirun with the given arguments, and returns its exit code.
// version is what --version prints; if it is empty, that is the module's.
func Main(version string, args []string) int {
	switch {
	case len(args) == 0:
		fmt.Fprint(os.Stderr, cmdline.Help)
		return usageCode
	case len(args) == 1 && args[0] == "agent":
		return agent.Main()
	case subcommands[args[0]] != nil:
		return subcommands[args[0]](args[1:])
	}
	settings, err := cmdline.Parse(args)
	switch {
	case errors.Is(err, cmdline.ErrHelp):
		fmt.Print(cmdline.Help)
		return 0
	case errors.Is(err, cmdline.ErrVersion):
		if build, ok := debug.ReadBuildInfo(); ok && version == "" {
			version = build.Main.Version
		}
		fmt.Printf("gompirun %s (protocol %d, %s, %s/%s)\n", version, wire.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
		return 0
	case err != nil:
		fmt.Fprintln(os.Stderr, "gompirun:", err)
		return usageCode
	}
	return runInForeground(settings)
}
