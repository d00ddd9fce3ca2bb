package agent

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"syscall"

	"github.com/dustin/go-humanize"
	"golang.org/x/sys/unix"

	"github.com/gompirun/gompi/internal/limits"
	"github.com/gompirun/gompi/internal/pmi"
	"github.com/gompirun/gompi/internal/preload"
)

// process is a rank that has been started.
type process struct {
	sockets
	rank, pid int
	output    [2]*endpoint
	abandoned bool // it was killed because its MPI program had ended
}

func (a *agent) spawn(s Spawn) {
	if len(s.Ranks) == 0 {
		return
	}
	if a.claims == nil {
		a.listenForClaims()
	}
	if a.witness.pid == 0 {
		a.witness.start()
		a.memoryKills = limits.MemoryKills()
	}
	environments := map[int]variables{} // by command
	var inputs []*os.File
	var err error
	for _, r := range s.Ranks {
		if err == nil && environments[r.Command] == nil {
			environments[r.Command], err = commandEnvironment(s, s.Commands[r.Command])
		}
		var input *os.File
		if err == nil {
			input, err = a.start(s, r, environments[r.Command])
		}
		if err != nil {
			a.conn.Send(Exited{Rank: r.Rank, Code: 126, Cause: "could not start: " + limits.Explain(err).Error()})
		} else if input != nil {
			inputs = append(inputs, input)
		}
	}
	if a.input == nil {
		a.input = feed(inputs, a.conn)
	}
}

// start returns the rank's standard input, if it takes any.
func (a *agent) start(s Spawn, r Rank, common variables) (input *os.File, err error) {
	if a.claims != nil {
		r.Env = append(r.Env, pmi.EnvAgent+"="+a.ticket.For(r.Rank))
	}
	env, err := rankEnvironment(common, s, r)
	if err != nil {
		return nil, err
	}
	var plumbing plumbing
	var pmiEnd, controlEnd *endpoint
	p := &process{rank: r.Rank}
	files := make([]*os.File, controlDescriptor+1)
	input, files[0] = plumbing.input(r.TakesInput)
	p.output[Stdout], files[1] = plumbing.output(s.Terminal[Stdout], s.TerminalSize)
	if files[2] = files[1]; !s.MergeOutput {
		p.output[Stderr], files[2] = plumbing.output(s.Terminal[Stderr], s.TerminalSize)
	}
	pmiEnd, files[pmiDescriptor] = plumbing.socket()
	controlEnd, files[controlDescriptor] = plumbing.socket()
	defer closeAll(plumbing.theirs)
	if plumbing.err != nil {
		closeAll(plumbing.ours)
		return nil, fmt.Errorf("its agent needs five descriptors for each rank: %w", plumbing.err)
	}

	command := s.Commands[r.Command]
	err = withAffinity(r.CPUs, func() error {
		started, err := os.StartProcess(command.Path, command.Args, &os.ProcAttr{Dir: command.Dir, Env: env, Files: files, Sys: OwnGroup(true)})
		if err != nil {
			return explainExec(command.Path, err)
		}
		p.pid = started.Pid
		return started.Release()
	})
	if err != nil {
		closeAll(plumbing.ours)
		return nil, err
	}
	a.ranks[p.rank], a.living[p.pid] = p, p
	a.serveSockets(p, pmiEnd, controlEnd)
	for stream, from := range p.output {
		if from != nil {
			a.copying.Go(func() { a.copyOutput(from, p.rank, Stream(stream), s.Prompt[stream]) })
		}
	}
	return input, nil
}

func explainExec(path string, err error) error {
	binary := preload.Inspect(path)
	switch {
	case errors.Is(err, syscall.ENOEXEC) && binary.Arch != "":
		return errors.New(binary.Misfit(path, runtime.GOOS, runtime.GOARCH))
	case errors.Is(err, syscall.ENOEXEC):
		return fmt.Errorf("%s is neither a binary nor a script with a #! line", path)
	case errors.Is(err, syscall.ENOENT):
		return fmt.Errorf("the interpreter or loader that %s names is missing (a script saved on Windows needs dos2unix)", path)
	}
	return err
}

// exited says how a rank ended.
func (a *agent) exited(p *process, status syscall.WaitStatus) Exited {
	exit := Exited{Rank: p.rank, Code: status.ExitStatus(), Cause: fmt.Sprintf("exited with code %d", status.ExitStatus())}
	if status.Signaled() {
		sig := status.Signal()
		exit.Code, exit.Cause = 128+int(sig), fmt.Sprintf("killed by signal %d (%s)", sig, unix.SignalName(sig))
	}
	if p.abandoned {
		exit.Code, exit.Cause = 1, "lost its MPI program, which ended without calling Finalize while its wrapper went on"
	}
	if exit.Code == 128+int(syscall.SIGKILL) || p.abandoned {
		if limits.MemoryKills() > a.memoryKills {
			a.memoryKills++
			exit.Cause += fmt.Sprintf(", as memory ran out: the limit there is %s; ask for more, or run fewer ranks on each host",
				humanize.IBytes(limits.Memory()))
		}
	}
	return exit
}
