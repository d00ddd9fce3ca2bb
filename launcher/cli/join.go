package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/gompirun/gompi/launcher/internal/cmdline"
	"github.com/gompirun/gompi/launcher/internal/display"
	"github.com/gompirun/gompi/launcher/internal/invitation"
	"github.com/gompirun/gompi/launcher/internal/plan"
	"github.com/gompirun/gompi/launcher/internal/supervisor"
)

const joinHelp = `usage: gompirun join [flags] [PROGRAM [ARGS]]

Joins the job of an invitation, which it reads from GOMPI_INVITATION or standard input.
It runs PROGRAM. Without one, it shows the inviter's command and asks before running it.
Files move only as far as you confirm, or allow with these flags:

  -send PATTERN       take these files from the inviter
  -collect PATTERN    let the inviter collect these files

The other flags are gompirun's: -n and -H give this site's ranks and hosts,
and -wdir its working directory.
`

func joinCommand(args []string) int {
	settings, proposal, err := cmdline.ParseJoin(args, readInvitation)
	if err == nil {
		err = seekConsent(settings, proposal)
	}
	if err != nil {
		return refuse("join", joinHelp, err)
	}
	// Only the inviter's token may go to the inviter's relay.
	_ = os.Unsetenv(plan.EnvRelayToken)
	return runInForeground(settings)
}

func readInvitation() (invitation.Invitation, error) {
	if text := os.Getenv(invitation.Env); text != "" {
		return invitation.Parse(text)
	}
	readLine := readInputLine
	if term.IsTerminal(syscall.Stdin) {
		fmt.Fprintln(os.Stderr, "Paste the invitation (it will not show), and press Enter:")
		readLine = func() ([]byte, error) { return term.ReadPassword(syscall.Stdin) }
	}
	// Mail may have wrapped it. Only in a file can the next line be tried without waiting.
	info, err := os.Stdin.Stat()
	inFile := err == nil && info.Mode().IsRegular()
	for text := ""; ; {
		line, readErr := readLine()
		text += string(line)
		v, err := invitation.Parse(text)
		blank := strings.Trim(text, "\ufeff \t\r") == "" && len(text) <= invitation.MaxLength
		if blank && readErr != nil {
			return v, fmt.Errorf("there is no invitation on standard input or in %s", invitation.Env)
		} else if readErr != nil || !blank && (!inFile || !errors.Is(err, invitation.ErrIncomplete)) {
			return v, err
		}
	}
}

// readInputLine reads no further than a line, since the rest is rank 0's.
func readInputLine() (line []byte, err error) {
	for b := make([]byte, 1); len(line) <= 2*invitation.MaxLength; line = append(line, b[0]) {
		if _, err := io.ReadFull(os.Stdin, b); err != nil || b[0] == '\n' {
			return line, err
		}
	}
	return line, bufio.ErrTooLong
}

// seekConsent asks the user about what the invitation proposes, and adds the patterns that are allowed.
func seekConsent(settings supervisor.Settings, p cmdline.Proposal) error {
	program := settings.Job.Facets[settings.Facets[0]].Programs[0]
	if p.Command == nil {
		own := supervisor.OwnFiles(filepath.Clean(program.Dir), program, true) // they would be kept in any case
		p.Send = slices.DeleteFunc(p.Send, func(pattern string) bool { return slices.Contains(own, pattern) })
	}
	if len(p.Command)+len(p.Send)+len(p.Collect) == 0 {
		return nil
	}
	allowed, err := confirm(describeProposal(p, program.Dir, settings.Job.Name))
	switch {
	case allowed:
		files := &settings.Job.Files
		files.Send, files.Collect = slices.Concat(files.Send, p.Send), slices.Concat(files.Collect, p.Collect)
	case p.Command != nil && err != nil:
		return fmt.Errorf("there is no terminal on which to confirm the inviter's command. If you trust it, type it yourself:\n  gompirun join %s", asFlags(p))
	case p.Command != nil:
		return errors.New("nothing was run")
	case err != nil:
		fmt.Fprintf(os.Stderr, "gompirun: warning: the inviter asks to move files, which this site does not allow; to allow it, add %s\n", asFlags(p))
	}
	return nil
}

func describeProposal(p cmdline.Proposal, dir, job string) string {
	switch {
	case dir != "":
	case p.Command != nil && p.Send != nil:
		dir = "a folder made for the job, " + supervisor.JobFolder(job)
	default:
		dir = "the working directory"
	}
	text := "The invitation asks this site, in " + dir + ", to\n"
	for _, part := range []struct {
		verb  string
		words []string
	}{{"run, as you", p.Command}, {"take files ", p.Send}, {"give files ", p.Collect}} {
		if len(part.words) > 0 {
			text += fmt.Sprintf("  %s   %s\n", part.verb, display.Text(supervisor.QuoteAll(part.words)))
		}
	}
	return text
}

func asFlags(p cmdline.Proposal) string {
	var words []string
	for _, pattern := range p.Send {
		words = append(words, "-send", pattern)
	}
	for _, pattern := range p.Collect {
		words = append(words, "-collect", pattern)
	}
	if p.Command != nil {
		words = append(append(words, "--"), p.Command...) // none of the inviter's words may pass for a flag
	}
	return display.Text(supervisor.QuoteAll(words))
}

// confirm asks on the terminal itself, so that what came with the invitation cannot answer.
func confirm(question string) (bool, error) {
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return false, err
	}
	defer tty.Close()
	const pasteTime = 300 * time.Millisecond
	if tty.SetReadDeadline(time.Now().Add(pasteTime)) == nil {
		_, _ = io.Copy(io.Discard, tty)
		_ = tty.SetReadDeadline(time.Time{})
	}
	fmt.Fprint(tty, question+"Allow this? [y/N] ")
	answer, _ := bufio.NewReader(tty).ReadString('\n')
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))), nil
}
