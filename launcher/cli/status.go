package cli

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/gompirun/gompi/launcher/internal/status"
	"github.com/gompirun/gompi/launcher/internal/usersock"
)

const statusHelp = `usage: gompirun status [-watch] [-json] [JOB]

Shows what each rank and link of a running job is doing. Run it on the host of the
job's gompirun, as the same user. With several jobs, JOB is one's number or name.

  -watch   show it again each second, until the job ends
  -json    print JSON: one line each time
`

func statusCommand(args []string) int {
	flags := flag.NewFlagSet("status", flag.ContinueOnError)
	watch, asJSON := flags.Bool("watch", false, ""), flags.Bool("json", false, "")
	named := 0
	if slices.ContainsFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") }) {
		named = 1
	}
	operands, code, ok := parseSubcommand(flags, statusHelp, args, named)
	if !ok {
		return code
	}
	job, err := findJob(operands)
	if err == nil {
		err = showStatus(job, *watch, *asJSON)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "gompirun status:", err)
		return 1
	}
	return 0
}

func findJob(names []string) (status.Running, error) {
	jobs, err := status.List(usersock.Own(os.Getenv))
	if err != nil {
		return status.Running{}, err
	}
	var fitting []status.Running
	list := ""
	for _, job := range jobs {
		if list += "\n  " + job.Headline(); names == nil || names[0] == job.Name || names[0] == strconv.Itoa(job.ID) {
			fitting = append(fitting, job)
		}
	}
	switch {
	case len(fitting) == 1:
		return fitting[0], nil
	case list == "":
		return status.Running{}, errors.New("you have no job running on this host: ask on the host where gompirun was started")
	}
	return status.Running{}, errors.New("choose one of your jobs by its number:" + list)
}

func showStatus(running status.Running, watch, asJSON bool) error {
	for shown := false; ; shown = true {
		job, err := running.Ask()
		switch {
		case os.IsTimeout(err):
			return fmt.Errorf("job %d does not answer: it may be stopped", running.ID)
		case err != nil && shown:
			fmt.Fprintln(os.Stderr, "gompirun status: the job has ended")
			return nil
		case err != nil:
			return fmt.Errorf("job %d has just ended", running.ID)
		case asJSON:
			err = json.NewEncoder(os.Stdout).Encode(job)
		case watch:
			_, err = fmt.Print(asFrame(job.Text()))
		default:
			_, err = fmt.Print(job.Text())
		}
		if err != nil || !watch {
			return err
		}
		time.Sleep(time.Second)
	}
}

// asFrame makes text replace what the terminal shows.
func asFrame(text string) string {
	_, height, err := term.GetSize(syscall.Stdout)
	if err != nil {
		return text + "\n"
	}
	if lines := slices.Collect(strings.Lines(text)); height > 2 && len(lines) >= height {
		text = strings.Join(lines[:height-2], "") + fmt.Sprintf("and %d more lines, which status shows without -watch\n", len(lines)-height+2)
	}
	const clearScreen = "\x1b[H\x1b[2J"
	return clearScreen + text
}
