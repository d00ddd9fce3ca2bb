package supervisor

import (
	"strings"

	"github.com/gompirun/gompi/launcher/internal/agent"
)

// planInvitations adds the files, and finds out before the job whether the lines can be pasted.
func (s *site) planInvitations() error {
	for _, v := range s.Invitations {
		v.Send, v.Collect = s.inputs(true), s.Job.Files.Collect
		line, err := v.Line()
		if err != nil {
			return err
		}
		s.invitations = append(s.invitations, line)
	}
	return nil
}

// invite waits for the gateway, so that nobody is invited to a job that cannot start.
func (s *site) invite() {
	switch len(s.invitations) {
	case 0:
		return
	case 1:
		s.console.say("at the other site, run gompirun join and paste this line, which is the job's password:")
	default:
		s.console.say("at each other site, run gompirun join and paste one of these lines, which are the job's passwords:")
	}
	s.console.write(chunk{stream: agent.Stdout, text: []byte(strings.Join(s.invitations, "\n") + "\n")})
	s.invitations = nil
}
