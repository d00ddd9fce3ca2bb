package supervisor

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/gompirun/gompi/launcher/internal/cloud"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

const (
	// leastReplacement is the least time for which a reclaimed facet is worth renting again.
	leastReplacement = 5 * time.Minute
	// The pause after a replacement that could not be had grows, since a shortage may last.
	firstPause, pauseGrowth, longestPause = 10 * time.Second, 6, 10 * time.Minute
)

// rental is a facet's rented hosts.
type rental struct {
	process  *cloud.Process
	lease    cloud.Lease
	facet    plan.Facet     // with its hosts, and the way to them
	gateway  netip.AddrPort // its public address
	account  cloud.Account  // once they are released
	lostHost bool           // this belongs to the site's goroutine
}

// CloudCommand returns the command of the program that rents machines.
func (p *Process) CloudCommand() (*exec.Cmd, error) {
	command := p.command(cloud.Program)
	if path := p.installed(cloud.Program, "."); path != "" {
		command = p.command(path)
	}
	if command.Err != nil {
		return nil, fmt.Errorf("renting machines needs %s, beside gompirun or on PATH: run make cloud, or go install github.com/gompirun/gompi/cloud/cmd/%[1]s@latest", cloud.Program)
	}
	command.Env = append(command.Env, p.credentials...)
	return command, nil
}

// CloudOrder describes a facet that has a cloud key.
func (p *Process) CloudOrder(job *plan.Job, f *plan.Facet) (cloud.Facet, error) {
	ssh, _, err := p.sshCommand(f)
	if err != nil {
		return cloud.Facet{}, err
	}
	return cloud.Order(job, f, ssh, p.Dir)
}

// planCloud takes the clouds' credentials out of what ranks can inherit, and finds
// the mistakes that would otherwise show only once some facet is running up a bill.
func (s *site) planCloud() error {
	if !slices.ContainsFunc(s.Job.Facets, func(f plan.Facet) bool { return f.Cloud != nil }) {
		return nil
	}
	var rest []string
	for _, setting := range s.Env {
		if cloud.IsCredential(setting) {
			s.credentials = append(s.credentials, setting)
		} else {
			rest = append(rest, setting)
		}
	}
	s.Env = rest
	for _, index := range s.Facets {
		f := &s.Job.Facets[index]
		for _, name := range f.Env {
			if cloud.IsCredential(name) && !strings.Contains(name, "=") {
				return fmt.Errorf("%s%s can rent machines, so it is not passed on: give ranks credentials of their own, as %[2]s=value", prefix(f), name)
			}
		}
		if f.Cloud == nil || s.DryRun {
			continue
		}
		if _, err := s.CloudOrder(s.Job, f); err != nil {
			return err
		}
		if _, err := s.CloudCommand(); err != nil {
			return fmt.Errorf("%s%w", prefix(f), err)
		}
		if program := f.Programs[0].Args[0]; strings.HasPrefix(program, ".") && f.Programs[0].Dir == "" && f.Cloud.Image+f.Cloud.Setup+f.Cloud.SetupFile == "" && !s.isSent(program) {
			return fmt.Errorf("%sthere is no %s here, and the machines that it rents would have none either", prefix(f), program)
		}
	}
	return nil
}

// isSent reports whether a program is here to be shipped, or may come from another site.
func (s *site) isSent(program string) bool { return isFile(s.path(program)) || s.Facets[0] != 0 }

// rent gets a facet's machines. It returns a copy of the facet that has the way to them, and leaves in l what must be released.
func (s *site) rent(ctx context.Context, f *plan.Facet, l *layout) (*plan.Facet, error) {
	select {
	case <-time.After(f.Cloud.Pause):
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	order, err := s.CloudOrder(s.Job, f)
	if err != nil {
		return nil, err
	}
	command, err := s.CloudCommand()
	if err != nil {
		return nil, err
	}
	command.Stderr = s.console
	if file, ok := s.Stderr.(*os.File); ok { // which outlasts gompirun, as the removal may
		command.Stderr = file
	}
	r := &rental{}
	if r.process, err = cloud.Start(command, cloud.Request{Verb: "rent", Facets: []cloud.Facet{order}}); err != nil {
		return nil, err
	}
	l.provisioned, l.rental = r, r
	if r.lease, err = r.process.Lease(ctx); err != nil {
		return nil, err
	}
	address, err := netip.ParseAddr(r.lease.Hosts[0])
	r.gateway = netip.AddrPortFrom(address, uint16(f.Cloud.Port))

	rented := &r.facet
	*rented = *f
	rented.SSH, rented.Launcher, rented.Gateway = order.SSH, "ssh", r.lease.Hosts[0]
	rented.SSHOptions = slices.Concat(r.lease.SSHOptions, f.SSHOptions)
	// The provider vouches for the rest, but not that the GPUs' driver works.
	rented.Require = plan.Requirements{Nodes: len(r.lease.Hosts), GPUs: f.Require.GPUs}
	if f.Require.GPUModel != "" {
		rented.Require.GPUs = max(1, f.Require.GPUs)
	}
	for _, name := range r.lease.Hosts {
		host := plan.Host{Name: name, PerCore: true}
		if rented.Require.GPUs > 0 {
			host.Slots = r.lease.GPUs
		}
		rented.Hosts = append(rented.Hosts, host)
	}
	return rented, err
}

func (r *rental) release() (err error) {
	r.process.Stop()
	r.account, err = r.process.Wait()
	return err
}

// settleRental keeps the bill of a closed facet for the job's last lines, and rents a reclaimed optional one again.
func (f *facet) settleRental() {
	s, r := f.site, f.layout.rental
	if r == nil {
		return
	}
	if r.account.Bill != "" {
		s.bills = append(s.bills, prefix(f.spec)+r.account.Bill)
	}
	first, terms := s.facets[0], *f.spec.Cloud
	needed := !f.jobOver && !s.cancelled && (first.spec.Optional || first.ending == nil && first.phase == running)
	unreplaced := !terms.Ends.IsZero() && r.lease.Hosts == nil
	if !r.account.Reclaimed && !r.lostHost && !unreplaced || !terms.Spot || !f.spec.Optional || f.releaseFailed || !needed {
		return
	}
	when := ""
	if terms.Pause = 0; unreplaced {
		terms.Pause = min(max(firstPause, f.spec.Cloud.Pause*pauseGrowth), longestPause)
		when = fmt.Sprintf(" in %v", terms.Pause)
	}
	// The first time limit holds for the replacements too.
	terms.Ends = cmp.Or(terms.Ends, r.lease.Ends)
	switch terms.TimeLimit = time.Until(terms.Ends) - terms.Pause; {
	case terms.Replacements == 0:
		s.console.say("%sit is not rented again, since its replacements are used up", prefix(f.spec))
	case terms.TimeLimit < leastReplacement:
		s.console.say("%sit is not rented again, since its time limit is near", prefix(f.spec))
	default:
		terms.Replacements--
		s.console.say("%srenting it again%s (replacements left after this one: %d)", prefix(f.spec), when, terms.Replacements)
		f.spec.Cloud = &terms
		s.facets[slices.Index(s.facets, f)] = newFacet(s, f.index)
		for _, g := range s.facets {
			if g.withinSite(f.index) != nil { // so no link will repeat what it has told
				for _, n := range g.history {
					g.tell(f.index, n)
				}
			}
		}
	}
}

// loseSpotHost ends a facet one of whose spot machines has gone. Its gateway may be gone too,
// so the site's other facets are told here, and need not wait for their links to time out.
func (f *facet) loseSpotHost(cause string) {
	f.layout.rental.lostHost = true
	f.end(ending{failure: failure{1, cause}, alone: true})
	for _, g := range f.site.facets {
		if f.spec.Optional && g != f && g.others[f.index].linked {
			g.lose(f.index, cause)
		}
	}
}
