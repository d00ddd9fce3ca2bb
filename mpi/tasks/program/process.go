package program

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gompirun/gompi/internal/pmi"
	"github.com/gompirun/gompi/internal/preload"
	"github.com/gompirun/gompi/mpi/tasks"
)

const (
	// killAfter is how long a process has between SIGTERM and SIGKILL. The pool waits longer for the task.
	killAfter = 2 * time.Second
	// pmiDescriptor lies past the single digits that shell scripts redirect.
	pmiDescriptor = 10
)

// process is one rank's share of a program.
type process struct {
	team    *team
	command Command
	args    []string
	stdin   tasks.File
	dir     string // where it runs
	scratch string // where its output goes
}

// run returns once all the team's processes have succeeded, or one has failed.
func (p *process) run() error {
	ctx, stop := p.team.watch()
	defer stop()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	service, err := servePMI(p.team, cancel)
	if err != nil {
		p.team.alarm()
		return err
	}
	if err = p.execute(ctx, service.theirs); ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return service.finish(err)
}

func (p *process) execute(ctx context.Context, socket *os.File) error {
	path, err := find(p.command.Path)
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, path, p.args...)
	cmd.Dir, cmd.WaitDelay = p.dir, killAfter
	cmd.Env = p.environment(cmd)
	cmd.ExtraFiles = make([]*os.File, pmiDescriptor-2)
	cmd.ExtraFiles[pmiDescriptor-3] = socket
	for name, stream := range map[string]*io.Writer{stdoutName: &cmd.Stdout, stderrName: &cmd.Stderr} {
		file, err := os.OpenFile(filepath.Join(p.scratch, name), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
		if err != nil {
			return err
		}
		defer file.Close()
		*stream = file
	}
	if p.stdin != (tasks.File{}) {
		input, err := p.stdin.Open()
		if err != nil {
			return err
		}
		defer input.Close()
		cmd.Stdin = input
	}
	group, err := newGroup()
	if err != nil {
		return err
	}
	defer group.kill()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group.id()}
	cmd.Cancel = func() error { return syscall.Kill(-group.id(), syscall.SIGTERM) }
	err = cmd.Run()
	if errors.Is(err, syscall.ENOEXEC) || errors.Is(err, syscall.ENOENT) {
		return fmt.Errorf("%w: a program must be built for this host, a script needs a #! line with Unix line ends, and the folder must exist", err)
	}
	return err
}

// find looks for a program as mpirun does: along PATH, and then in the working directory.
func find(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil && !strings.Contains(program, "/") {
		path, err = exec.LookPath("./" + program)
	}
	if errors.Is(err, os.ErrNotExist) {
		dir, _ := os.Getwd()
		return "", fmt.Errorf("this host has no such program, along PATH or from %s: install it on every host that may run the task", dir)
	} else if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func (p *process) environment(cmd *exec.Cmd) []string {
	values := map[string]string{}
	for _, setting := range append(cmd.Environ(), p.command.Env...) {
		name, value, _ := strings.Cut(setting, "=")
		values[name] = value
	}
	delete(values, pmi.EnvJoined)
	delete(values, pmi.EnvAgent)
	for name, value := range map[string]int{
		pmi.EnvFD: pmiDescriptor, pmi.EnvRank: p.team.rank, pmi.EnvSize: p.team.size, pmi.EnvAppnum: 0,
		"GOMPI_LOCAL_RANK": p.team.localRank, "GOMPI_LOCAL_SIZE": p.team.localSize,
	} {
		values[name] = strconv.Itoa(value)
	}
	preload.Apply(values, cmd.Path)
	env := make([]string, 0, len(values))
	for name, value := range values {
		env = append(env, name+"="+value)
	}
	return env
}

// group is a process group that does not outlive this rank, even if that is killed.
// Its leader is a shell that kills the group when its standard input closes.
type group struct {
	leader   *exec.Cmd
	lifeline io.Closer
}

func newGroup() (g group, err error) {
	g.leader = exec.Command("/bin/sh", "-c", "trap '' TERM; read line; kill -s KILL 0")
	g.leader.Env, g.leader.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true}
	if g.lifeline, err = g.leader.StdinPipe(); err == nil {
		err = g.leader.Start()
	}
	if err != nil {
		return g, fmt.Errorf("starting the shell that ends the program if this rank dies: %w", err)
	}
	return g, nil
}

func (g group) id() int { return g.leader.Process.Pid }

// kill signals before it reaps the leader, while the id can be no other group's.
func (g group) kill() {
	_ = syscall.Kill(-g.id(), syscall.SIGKILL) // the group may be empty
	g.lifeline.Close()
	_ = g.leader.Wait() // it has been killed
}
