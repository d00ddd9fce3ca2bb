package cmdline

import (
	"errors"
	"fmt"
	"net"
	"slices"

	"github.com/gompirun/gompi/bridge"
	"github.com/gompirun/gompi/launcher/internal/invitation"
	"github.com/gompirun/gompi/launcher/internal/plan"
	"github.com/gompirun/gompi/launcher/internal/supervisor"
	"github.com/gompirun/gompi/launcher/internal/transfer"
)

// invitedJob is the job as all sites of an invitation know it.
func (c *commandLine) invitedJob(v invitation.Invitation) *plan.Job {
	job := &plan.Job{
		Name: v.Job, Key: v.Key, OneWorld: true, Relay: v.Relay, RelayToken: v.RelayToken, Lanes: v.Lanes, OutageLimit: v.OutageLimit,
		Facets: []plan.Facet{{Name: "inviter", Listen: v.Listen, Programs: []plan.Program{{}}}},
	}
	for site := 1; site < v.Sites; site++ {
		name := "guest"
		if v.Sites > 2 {
			name += fmt.Sprint(site)
		}
		job.Facets = append(job.Facets, plan.Facet{Name: name, Programs: []plan.Program{{}}})
	}
	c.only = []string{job.Facets[v.Site].Name}
	return job
}

// ParseInvite reads the arguments of gompirun invite, which runs in dir.
func ParseInvite(args []string, dir, relayToken string) (supervisor.Settings, error) {
	c, guests := &commandLine{}, 1
	v := invitation.Invitation{Key: bridge.NewKey().Reveal(), Job: supervisor.DirName(dir)}
	c.more = []option{value("listen", &v.Listen, parseListen), value("guests", &guests, plan.ParseCount)}
	c.makeJob = func() (*plan.Job, error) {
		v.Sites, v.Relay, v.Lanes, v.OutageLimit, v.Command = guests+1, c.job.Relay, c.job.Lanes, c.job.OutageLimit, c.programs[0].Args
		switch {
		case v.Relay == "" && v.Listen == "":
			return nil, errors.New("say how the sites meet: by -relay HOST:PORT, or by -listen HOST:PORT if the others can reach this one")
		case v.Relay == "" && guests > 1:
			return nil, errors.New("several guests need -relay, to meet each other")
		case v.Sites > plan.MaxFacets:
			return nil, fmt.Errorf("a job has at most %d sites", plan.MaxFacets)
		case v.Relay != "":
			v.RelayToken = relayToken
		}
		job := c.invitedJob(v)
		job.Files.Portable = true
		return job, c.needProgram()
	}
	settings, err := c.parse(args)
	for v.Site = 1; err == nil && v.Site <= guests; v.Site++ {
		settings.Invitations = append(settings.Invitations, v)
	}
	return settings, err
}

func parseListen(text string) (string, error) {
	address, err := plan.ParseAddress(text)
	if host, _, _ := net.SplitHostPort(address); err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		err = errors.New("give the address that the other site will dial, such as 203.0.113.5:7401")
	}
	return address, err
}

// Proposal is what an invitation asks for that the command line of join has not settled.
type Proposal struct{ Command, Send, Collect []string }

// ParseJoin reads the arguments of gompirun join, and then the invitation. The settings
// hold a proposed command, but no proposed patterns. They must not be run unless that command is confirmed.
func ParseJoin(args []string, read func() (invitation.Invitation, error)) (supervisor.Settings, Proposal, error) {
	c := &commandLine{}
	var proposal Proposal
	if slices.ContainsFunc(args, invitation.Resembles) {
		return c.settings, proposal, errors.New("other users can read a command line, so this invitation is no longer secret: " +
			"make another, and give it on standard input or in " + invitation.Env)
	}
	c.makeJob = func() (*plan.Job, error) {
		v, err := read()
		if err != nil {
			return nil, err
		} else if v.Sites > plan.MaxFacets {
			return nil, fmt.Errorf("the invitation is for more than %d sites", plan.MaxFacets)
		}
		for _, pattern := range slices.Concat(v.Send, v.Collect) {
			if _, err := transfer.ParsePattern(pattern); err != nil {
				return nil, fmt.Errorf("the invitation asks for files: %w", err)
			}
		}
		if len(c.programs[0].Args) == 0 {
			proposal.Command, c.programs[0].Args = v.Command, v.Command
		}
		if c.job.Files.Send == nil {
			proposal.Send = v.Send
		}
		if c.job.Files.Collect == nil {
			proposal.Collect = v.Collect
		}
		job := c.invitedJob(v)
		job.Files.Portable, job.Files.OwnFolder = true, proposal.Command != nil
		return job, c.needProgram()
	}
	settings, err := c.parse(args)
	return settings, proposal, err
}
