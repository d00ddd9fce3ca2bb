package cli

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"
	"text/tabwriter"
	"time"

	"github.com/gompirun/gompi/bridge"
	"github.com/gompirun/gompi/launcher/internal/supervisor"
)

func init() { subcommands["check"] = checkCommand }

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
		configs[i].Logf = func(format string, args ...any) { fmt.Fprintf(os.Stderr, "gompirun check: "+format+"\n", args...) }
	}
	reports, err := runCheckers(configs, *wait, *span)
	if err != nil {
		fmt.Fprintln(os.Stderr, "gompirun check:", err)
		return 1
	}
	facets := configs[0].Facets
	printSites(os.Stdout, facets, reports[0].Sites)
	printPairs(os.Stdout, facets, reports[0].Pairs)
	if len(configs) > 1 {
		fmt.Println("\nEvery gateway ran on this host. To test the paths between sites, run the check at each with its -facet.")
	}
	code = 0
	for i, report := range reports {
		for _, trouble := range report.Trouble {
			printTrouble(os.Stdout, facets[configs[i].Self].Name, facets[trouble.Facet], trouble)
			if trouble.Fatal {
				code = 1
			}
		}
	}
	return code
}

func runCheckers(configs []bridge.Config, wait, span time.Duration) ([]bridge.Report, error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	var checkers []*bridge.Checker
	defer func() {
		ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
		defer cancel()
		for _, checker := range checkers {
			_ = checker.Close(ctx) // the report stands whether or not the others hear the goodbye
		}
	}()
	for _, config := range configs {
		checker, err := bridge.StartChecker(config)
		if err != nil {
			return nil, err
		}
		for i, earlier := range checkers {
			earlier.Introduce(config.Self, checker.Addresses())
			checker.Introduce(configs[i].Self, earlier.Addresses())
		}
		checkers = append(checkers, checker)
	}
	reports := make([]bridge.Report, len(checkers))
	var running sync.WaitGroup
	for i, checker := range checkers {
		running.Go(func() { reports[i] = checker.Run(ctx, wait, span) })
	}
	running.Wait()
	return reports, nil
}

func printSites(w io.Writer, facets []bridge.Facet, sites []bridge.SiteReport) {
	slices.SortFunc(sites, func(a, b bridge.SiteReport) int { return a.Facet - b.Facet })
	const unknown = "unknown (no STUN server to ask)"
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FACET\tNETWORK\tPUBLIC ADDRESS\tTCP BBR")
	for _, site := range sites {
		bbr := "yes"
		if !site.BBR {
			bbr = "no"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", facets[site.Facet].Name, cmp.Or(site.NAT, unknown), cmp.Or(strings.Join(site.Public, " "), "-"), bbr)
	}
	table.Flush()
}

func printPairs(w io.Writer, facets []bridge.Facet, pairs []bridge.PairReport) {
	if len(pairs) == 0 {
		return
	}
	slices.SortFunc(pairs, func(a, b bridge.PairReport) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nFROM\tTO\tROUND TRIP\tGOODPUT\tPATH")
	for _, pair := range pairs {
		fmt.Fprintf(table, "%s\t%s\t%.1f ms\t%.1f Mbit/s\t%s\n", facets[pair.From].Name, facets[pair.To].Name, pair.RTT.Seconds()*1e3, pair.Goodput/1e6, pair.Path)
	}
	table.Flush()
}

func printTrouble(w io.Writer, from string, to bridge.Facet, trouble bridge.Trouble) {
	if to.Optional {
		to.Name += " (optional)"
	}
	fmt.Fprintf(w, "\n%s to %s: %s\n", from, to.Name, trouble.Problem)
	slices.SortFunc(trouble.Attempts, func(a, b bridge.Attempt) int {
		return cmp.Or(cmp.Compare(a.Route, b.Route), cmp.Compare(a.Address, b.Address))
	})
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, attempt := range trouble.Attempts {
		fmt.Fprintf(table, "  %s\t%s\t%s\n", attempt.Route, attempt.Address, cmp.Or(attempt.Failure, "works"))
	}
	table.Flush()
	if trouble.Remedy != "" {
		fmt.Fprintf(w, "  remedy: %s\n", trouble.Remedy)
	}
}
