package agent

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/pmi"
	"github.com/gompirun/gompi/internal/preload"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

// A rank's sockets lie past the single digits that shell scripts redirect.
const (
	pmiDescriptor     = 10
	controlDescriptor = 11
)

// process is a rank that has been started.
type process struct {
	rank, pid    int
	output       [2]*endpoint
	pmi, control *endpoint
	toPMI        *Queue[string]
	toControl    *Queue[control.Message]
	listening    sync.WaitGroup
}

func (a *agent) spawn(s Spawn) {
	units, err := bindingUnits(s.Binding.Unit)
	for _, r := range s.Ranks {
		if err == nil {
			err = a.start(s, r, s.Binding.cpus(units, r.LocalRank))
		}
		if err != nil {
			a.conn.Send(Exited{Rank: r.Rank, Code: 126, Cause: "could not start: " + err.Error()})
		}
	}
}

func (a *agent) start(s Spawn, r Rank, cpus []int) error {
	var plumbing plumbing
	p := &process{rank: r.Rank}
	files := make([]*os.File, controlDescriptor+1)
	var input *os.File
	input, files[0] = plumbing.input(r.TakesInput)
	p.output[Stdout], files[1] = plumbing.output(s.Terminal[Stdout])
	p.output[Stderr], files[2] = plumbing.output(s.Terminal[Stderr])
	p.pmi, files[pmiDescriptor] = plumbing.socket()
	p.control, files[controlDescriptor] = plumbing.socket()
	defer closeAll(plumbing.theirs)
	if plumbing.err != nil {
		closeAll(plumbing.ours)
		return fmt.Errorf("%w (each rank takes four of gompirun's descriptors: see ulimit -n)", plumbing.err)
	}

	command := s.Commands[r.Command]
	attributes := &os.ProcAttr{Dir: command.Dir, Env: environment(s, r, len(cpus)), Files: files, Sys: OwnGroup(true)}
	err := withAffinity(cpus, func() error {
		started, err := os.StartProcess(command.Path, command.Args, attributes)
		if err != nil {
			return explainExec(command.Path, err)
		}
		p.pid = started.Pid
		return started.Release()
	})
	if err != nil {
		closeAll(plumbing.ours)
		return err
	}
	a.ranks[p.rank], a.living[p.pid] = p, p
	p.listen(a.conn, &a.replica)
	for stream, from := range p.output {
		a.copying.Go(func() { a.copyOutput(from, p.rank, Stream(stream), s.Prompt[stream]) })
	}
	if r.TakesInput {
		a.input = feed(input, a.conn)
	}
	return nil
}

// inherited is the environment before a gateway in this process has added to it.
var inherited = os.Environ()

func environment(s Spawn, r Rank, boundCPUs int) []string {
	command := s.Commands[r.Command]
	share := max(1, cores()/s.LocalSize)
	if boundCPUs > 0 {
		share = min(share, boundCPUs)
	}
	values := map[string]string{"GOMAXPROCS": strconv.Itoa(share)}
	for _, setting := range slices.Concat(inherited, command.Env) {
		name, value, _ := strings.Cut(setting, "=")
		values[name] = value
	}
	for _, name := range []string{pmi.EnvJoined, plan.EnvKey, plan.EnvRelayToken} { // a host's login may set the secrets
		delete(values, name)
	}
	values["PWD"] = command.Dir
	for name, value := range map[string]int{
		pmi.EnvFD: pmiDescriptor, pmi.EnvRank: r.Rank, pmi.EnvSize: s.FacetSize, control.EnvFD: controlDescriptor,
		"GOMPI_LOCAL_RANK": r.LocalRank, "GOMPI_LOCAL_SIZE": s.LocalSize, pmi.EnvAppnum: r.Command,
	} {
		values[name] = strconv.Itoa(value)
	}
	if command.Library != "" {
		preload.Load(values, command.Library)
	}
	preload.Forbid(values)
	env := make([]string, 0, len(values))
	for name, value := range values {
		env = append(env, name+"="+value)
	}
	return env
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

// listen carries the rank's sockets both ways. A rank that does not read holds up only its own queues.
func (p *process) listen(conn *Conn, replica *pmi.Replica) {
	messages := control.NewConn(p.control)
	p.toPMI = NewQueue(func(lines []string) { _, _ = io.WriteString(p.pmi, strings.Join(lines, "")) })
	p.toControl = NewQueue(func(batch []control.Message) {
		for _, m := range batch {
			_ = messages.Send(m) // if the rank is dead, its exit is the news
		}
	})
	p.listening.Go(func() {
		for lines := pmi.NewScanner(p.pmi); lines.Scan(); {
			answer, onward := replica.Handle(lines.Text())
			if onward != "" {
				conn.Send(PMILine{Rank: p.rank, Line: onward})
			}
			if answer != "" {
				p.toPMI.Send(answer)
			}
		}
	})
	p.listening.Go(func() {
		for m, err := messages.Receive(); err == nil; m, err = messages.Receive() {
			conn.Send(Control{Rank: p.rank, Message: m})
		}
	})
}

func (p *process) report(status syscall.WaitStatus, conn *Conn) {
	p.pmi.finish()
	p.control.finish()
	p.listening.Wait()
	p.toPMI.Close()
	p.toControl.Close()
	p.pmi.Close()
	p.control.Close()

	exit := Exited{Rank: p.rank, Code: status.ExitStatus(), Cause: fmt.Sprintf("exited with code %d", status.ExitStatus())}
	if status.Signaled() {
		sig := status.Signal()
		exit.Code, exit.Cause = 128+int(sig), fmt.Sprintf("killed by signal %d (%s)", sig, unix.SignalName(sig))
	}
	conn.Send(exit)
}

// feed writes a rank's standard input, and stops asking for more when the rank stops reading.
func feed(to *os.File, conn *Conn) *Queue[Input] {
	return NewQueue(func(batch []Input) {
		for _, in := range batch {
			if _, err := to.Write(in.Data); err != nil || in.End {
				to.Close()
				return
			}
			conn.Send(InputTaken{Bytes: len(in.Data)})
		}
	})
}
