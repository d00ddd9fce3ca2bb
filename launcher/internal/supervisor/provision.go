package supervisor

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gompirun/gompi/launcher/internal/plan"
)

// keeper runs up ($1), reports its status, and runs down ($2) when its standard input
// ends. Being a process of its own, it does so even if gompirun is killed.
const keeper = `trap : INT QUIT TERM HUP PIPE
echo ready
/bin/sh -c "$1" </dev/null >&3 3>&-
status=$?
trap '' INT QUIT TERM HUP PIPE
echo $status 2>/dev/null
read -r _
exec /bin/sh -c "$2" </dev/null >&2 3>&-`

// A releaser holds hosts that were made for a facet.
type releaser interface{ release() error }

// provisioned is a facet's provisioned hosts.
type provisioned struct {
	keeper *exec.Cmd
	lease  io.Closer
}

// provision runs a facet's up command. Whenever it returns a first result, even with an error, that must be released.
func (s *site) provision(ctx context.Context, f *plan.Facet) (releaser, []plan.Host, error) {
	// A file, since a daemon that up starts would keep a pipe open.
	printed, err := os.CreateTemp("", "gompi-hosts-")
	if err != nil {
		return nil, nil, err
	}
	defer printed.Close()
	os.Remove(printed.Name())

	command := s.command("/bin/sh", "-c", keeper, "provision", f.Provision.Up, f.Provision.Down)
	command.Env = slices.Concat(command.Env, s.credentials, []string{"GOMPI_JOB=" + s.Job.Name, "GOMPI_FACET=" + f.Name})
	command.Stderr, command.ExtraFiles = s.console, []*os.File{printed}
	if file, ok := s.Stderr.(*os.File); ok { // which outlasts gompirun, as down may
		command.Stderr = file
	}
	command.WaitDelay = time.Second
	// With no terminal, a prompt fails. In a background group it would silently stop the keeper.
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	lease, inErr := command.StdinPipe()
	reports, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, nil, err
	}
	if err := command.Start(); err != nil {
		return nil, nil, err
	}
	r := &provisioned{keeper: command, lease: lease}

	lines := bufio.NewScanner(reports)
	lines.Scan() // its traps are set
	stop := context.AfterFunc(ctx, func() { _ = syscall.Kill(-command.Process.Pid, syscall.SIGTERM) })
	lines.Scan()
	stop()
	if status := lines.Text(); status != "0" {
		return r, nil, fmt.Errorf("provision: up (%s) failed with code %s", strings.TrimSpace(f.Provision.Up), status)
	}
	text, err := io.ReadAll(io.NewSectionReader(printed, 0, plan.MaxFileSize+1))
	if err == nil && len(text) > plan.MaxFileSize {
		err = fmt.Errorf("provision: up printed more than %d MiB", plan.MaxFileSize>>20)
	}
	if err != nil {
		return r, nil, err
	}
	hosts, err := plan.ParseHostfile("the output of up", string(text))
	if err != nil {
		err = fmt.Errorf("provision: %w (up must print a hostfile, and all else to standard error)", err)
	}
	s.noteHosts(f, hosts)
	return r, hosts, err
}

// release runs the down command.
func (r *provisioned) release() error {
	r.lease.Close()
	if err := r.keeper.Wait(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return fmt.Errorf("provision: down failed (%w), so its hosts may still be running: release them by hand", err)
	}
	return nil
}
