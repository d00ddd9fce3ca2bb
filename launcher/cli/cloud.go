package cli

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/gompirun/gompi/launcher/internal/cloud"
	"github.com/gompirun/gompi/launcher/internal/plan"
	"github.com/gompirun/gompi/launcher/internal/supervisor"
)

const cloudHelp = `usage: gompirun cloud plan JOB.yaml     show what a job would rent; this makes nothing
       gompirun cloud up JOB.yaml       rent it, and keep it for the jobs that follow
       gompirun cloud list [JOB.yaml]   show the clusters that exist
       gompirun cloud down JOB.yaml     remove those that you made for this job
       gompirun cloud down CLUSTER...   remove these, whoever made them
       gompirun cloud down -all         remove all that you made from this host

A job whose facets have a cloud key needs none of these: gompirun -facets JOB.yaml
rents its machines, and removes them at its end. See docs/cloud.md.

  -facet NAME        only this facet of the job file; may be repeated
  -provider ec2|gcp  where list and down look, if there is no job file. By default
  -region REGION     they look where this host has made clusters that it has not
  -project PROJECT   seen removed
`

func cloudCommand(args []string) int {
	self, err := os.Executable()
	process := supervisor.Process{Gompirun: self, Env: os.Environ()}
	var request cloud.Request
	if err == nil {
		request, err = parseCloud(&process, args)
	}
	if errors.Is(err, flag.ErrHelp) {
		fmt.Print(cloudHelp)
		return 0
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "gompirun cloud:", err)
		return usageCode
	}

	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	command, err := process.CloudCommand()
	var running *cloud.Process
	if err == nil {
		command.Stdout, command.Stderr = os.Stdout, os.Stderr
		running, err = cloud.Start(command, request)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "gompirun cloud:", err)
		return 1
	}
	go func() {
		<-signals
		signal.Stop(signals) // a second one leaves the removal to finish in the background
		running.Stop()
	}()
	if _, err := running.Wait(); running.ExitCode() < 0 {
		fmt.Fprintln(os.Stderr, "gompirun cloud:", err)
	}
	if running.ExitCode() != 0 {
		return 1
	}
	return 0
}

func parseCloud(process *supervisor.Process, args []string) (request cloud.Request, err error) {
	var place cloud.Place
	var facets, operands []string
	flags := flag.NewFlagSet("cloud", flag.ContinueOnError)
	flags.SetOutput(new(strings.Builder))
	flags.Func("facet", "", func(name string) error { facets = append(facets, name); return nil })
	flags.Func("facets", "", func(path string) error { operands = append(operands, path); return nil })
	flags.Func("provider", "", func(text string) (err error) { place.Provider, err = plan.ParseProvider(text); return err })
	flags.Func("region", "", func(text string) (err error) { place.Region, err = plan.ParseCloudName(text); return err })
	flags.Func("project", "", func(text string) (err error) { place.Project, err = plan.ParseCloudName(text); return err })
	flags.BoolVar(&request.All, "all", false, "")
	for err = flags.Parse(args); err == nil && flags.NArg() > 0; err = flags.Parse(flags.Args()[1:]) {
		if word := flags.Arg(0); request.Verb == "" {
			request.Verb = word
		} else if _, missing := os.Stat(word); request.Verb == "down" && missing != nil && strings.HasPrefix(word, "gompi-") && !strings.Contains(word, ".") {
			request.Clusters = append(request.Clusters, word)
		} else {
			operands = append(operands, word)
		}
	}
	if place.Provider != "" {
		request.Places = []cloud.Place{place}
	}
	finds, hasJob := request.Verb == "list" || request.Verb == "down", operands != nil
	switch {
	case err != nil:
	case !slices.Contains([]string{"plan", "up", "list", "down"}, request.Verb):
		err = fmt.Errorf("say plan, up, list or down\n\n%s", cloudHelp)
	case len(operands) > 1:
		err = fmt.Errorf("unexpected argument %q", operands[1])
	case !hasJob && (!finds || facets != nil):
		err = fmt.Errorf("name a job file, as in gompirun cloud %s job.yaml", request.Verb)
	case place != cloud.Place{} && (hasJob || place.Provider == ""):
		err = errors.New("-region and -project go with -provider, in place of a job file")
	case request.All && (request.Verb != "down" || request.Clusters != nil):
		err = errors.New("-all is for down, in place of the clusters' names")
	case request.Verb == "down" && !hasJob && !request.All && request.Clusters == nil:
		err = errors.New("say what to remove: a job file, names from gompirun cloud list, or -all")
	case hasJob:
		request.Facets, err = cloudOrders(process, operands[0], facets, finds)
	}
	return request, err
}

// cloudOrders describes the named facets of a job file, or all, as far as they rent their hosts.
func cloudOrders(process *supervisor.Process, path string, names []string, finds bool) (orders []cloud.Facet, err error) {
	job, err := plan.ReadJobFile(path)
	if err != nil {
		return nil, err
	}
	job.Files.Source = path
	chosen, err := job.Select(names)
	for _, index := range chosen {
		if f := &job.Facets[index]; f.Cloud != nil {
			order, problem := process.CloudOrder(job, f)
			if orders = append(orders, order); !finds { // a setup file that has gone must not stand in the way of down
				err = cmp.Or(err, problem)
			}
		}
	}
	if err == nil && orders == nil {
		err = fmt.Errorf("no facet of %s that is chosen has a cloud key", path)
	}
	return orders, err
}
