package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/gompirun/gompi/launcher/internal/cmdline"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

const inviteHelp = `usage: gompirun invite (-relay HOST:PORT | -listen HOST:PORT) [flags] PROGRAM [ARGS]

Starts this site's part of a job, and prints an invitation on standard output.
At the other site, run gompirun join and paste it. The ranks of both form one world.
The invitation holds the job's key: pass it on as you would a password.

  -relay HOST:PORT    meet through this gompirun relay
  -listen HOST:PORT   let the other site dial this one
  -guests N           invite N sites, each with a line of its own (1)
  -send PATTERN       offer these files, with the program and its script
  -collect PATTERN    ask for these files at the end

The other flags are gompirun's: -n and -H give this site's ranks and hosts.
`

func inviteCommand(args []string) int {
	dir, _ := os.Getwd() // the run reports a failure
	settings, err := cmdline.ParseInvite(args, dir, os.Getenv(plan.EnvRelayToken))
	if err != nil {
		return refuse("invite", inviteHelp, err)
	}
	return runInForeground(settings)
}

// refuse answers a command line that starts no job.
func refuse(subcommand, help string, err error) int {
	if errors.Is(err, cmdline.ErrHelp) {
		fmt.Print(help)
		return 0
	}
	fmt.Fprintf(os.Stderr, "gompirun %s: %v\n", subcommand, err)
	return usageCode
}
