package cli

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/gompirun/gompi/internal/mesh"
	"github.com/gompirun/gompi/launcher/internal/gateway"
	"github.com/gompirun/gompi/launcher/internal/supervisor"
)

const checkHelp = `usage: gompirun check JOB.yaml [-facet NAME] [flags]

Shows each site's kind of NAT and each pair's path, round trip and goodput. It
runs no program. Run it at every site, on the gateway's host, with that site's
-facet; without -facet, all the facets' gateways run on this host.

  -facet NAME      the facet of this site
  -wait DURATION   how long to wait for the other sites (default 1m)
  -time DURATION   how long to send in each direction of each pair (default 3s)
  -lanes KIND      auto, quic or tcp, in place of the job file's
`

func checkCommand(args []string) int {
	flags := flag.NewFlagSet("check", flag.ContinueOnError)
	facet := flags.String("facet", "", "")
	lanes := flags.String("lanes", "", "")
	wait := flags.Duration("wait", time.Minute, "")
	span := flags.Duration("time", 3*time.Second, "")
	operands, code, ok := parseSubcommand(flags, checkHelp, args, 1)
	if !ok {
		return code
	}
	configs, err := supervisor.GatewayConfigs(supervisor.Process{Env: os.Environ()}, operands[0], *facet)
	if err == nil && (*wait <= 0 || *span <= 0) {
		err = errors.New("-wait and -time must be positive, such as 10s")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "gompirun check:", err)
		return usageCode
	}
	for i := range configs {
		configs[i].Lanes = cmp.Or(strings.ToLower(*lanes), configs[i].Lanes)
	}
	// Gateways on one host would all say much the same.
	configs[0].Logf = func(format string, args ...any) { fmt.Fprintf(os.Stderr, "gompirun check: "+format+"\n", args...) }
	reports, err := runCheckers(configs, *wait, *span)
	if err != nil {
		fmt.Fprintln(os.Stderr, "gompirun check:", err)
		return 1
	}
	facets := configs[0].Sites
	printSites(os.Stdout, facets, reports[0].Sites)
	printPairs(os.Stdout, facets, reports[0].Pairs)
	if len(configs) > 1 {
		fmt.Println("\nEvery gateway ran on this host. To test the paths between sites, run the check at each with its -facet.")
	}
	var found findings
	for i, report := range reports {
		for _, trouble := range report.Trouble {
			found.add(facets[configs[i].Self], facets[trouble.Site], trouble)
		}
	}
	if found.print(os.Stdout); found.fatal {
		return 1
	}
	return 0
}

func runCheckers(configs []gateway.Config, wait, span time.Duration) ([]mesh.Report, error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	var checkers []mesh.Checker
	defer func() {
		ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
		defer cancel()
		for _, checker := range checkers {
			_ = checker.Close(ctx) // the report stands whether or not the others hear the goodbye
		}
	}()
	for _, config := range configs {
		checker, err := mesh.StartChecker(config.Config)
		if err != nil {
			return nil, err
		}
		for i, earlier := range checkers {
			earlier.Introduce(config.Self, checker.Addresses())
			checker.Introduce(configs[i].Self, earlier.Addresses())
		}
		checkers = append(checkers, checker)
	}
	reports := make([]mesh.Report, len(checkers))
	var running sync.WaitGroup
	for i, checker := range checkers {
		running.Go(func() { reports[i] = checker.Run(ctx, wait, span) })
	}
	running.Wait()
	return reports, nil
}
