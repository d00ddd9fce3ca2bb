package agent

import (
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/sys/unix"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/pmi"
)

const (
	// orphanLinger is how long a gateway that has lost gompirun may take to tell the other facets.
	orphanLinger = time.Second
	// stragglerWait lets a filter such as tee finish writing after its rank has exited.
	stragglerWait = 500 * time.Millisecond
)

// agent belongs to the goroutine that runs Main.
type agent struct {
	conn    *Conn
	streams *Streams
	ranks   map[int]*process // by rank
	living  map[int]*process // by process id
	input   *Queue[Input]
	gateway *gateway
	cache   cache
	replica pmi.Replica
	job     control.Job

	outputWindow *semaphore.Weighted
	copying      sync.WaitGroup // goroutines that carry output
	reporting    sync.WaitGroup // goroutines that owe an Exited

	patience, silence time.Duration
}

// Main serves gompirun on standard input and output, and returns the exit code.
func Main() int {
	// Ranks are killed when the thread that started them ends.
	runtime.LockOSThread()
	adoptOrphans()
	leaveTerminal()
	children, others := make(chan os.Signal, 1), make(chan os.Signal, 4)
	signal.Notify(children, syscall.SIGCHLD)
	// Catching these also keeps ranks from inheriting that they are ignored.
	signal.Notify(others, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGPIPE)

	fmt.Println(Greeting)
	a := &agent{
		conn:         NewConn(os.Stdin, os.Stdout),
		ranks:        map[int]*process{},
		living:       map[int]*process{},
		outputWindow: semaphore.NewWeighted(outputWindow),
	}
	a.streams = newStreams(a.conn, a.serve)
	defer a.cache.abandon()
	orders := make(chan Message, 64)
	go a.receive(orders)
	closed := make(chan struct{})
	tick := time.NewTicker(time.Second)
	for {
		select {
		case order, connected := <-orders:
			if !connected {
				return a.abandon()
			}
			a.silence = 0
			a.obey(order, closed)
		case <-children:
			a.reap()
		case received := <-others:
			if received != syscall.SIGPIPE {
				a.signal(received.(syscall.Signal))
			}
		case <-tick.C:
			// Ticks are counted, so time for which this process was stopped is not held against gompirun.
			if a.silence += time.Second; a.patience > 0 && a.silence > a.patience {
				return a.abandon()
			}
		case <-closed:
			return 0
		}
	}
}

// leaveTerminal makes /dev/tty fail to open in ranks, as it does on a remote host. They are in
// the background, where reading it would stop them. Unlike a new session, this leaves scheduling alone.
func leaveTerminal() {
	if tty, err := unix.Open("/dev/tty", unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0); err == nil {
		_ = unix.IoctlSetInt(tty, unix.TIOCNOTTY, 0) // fails only if the terminal has gone
		unix.Close(tty)
	}
}

func (a *agent) receive(orders chan<- Message) {
	defer close(orders)
	for {
		order, err := a.conn.Receive()
		if err != nil {
			return
		}
		orders <- order
	}
}

func (a *agent) obey(order Message, closed chan<- struct{}) {
	switch m := order.(type) {
	case Ping:
		a.patience, m.HostTime = m.Patience, time.Now().UnixNano()
		a.conn.Send(m)
	case StreamData:
		a.streams.Deliver(m)
	case Probe:
		go func() { a.conn.Send(probe(m.GPUs, m.Env)) }()
	case Locate:
		a.conn.Send(locate(m))
	case Store:
		a.conn.Send(a.cache.store(m))
	case Spawn:
		a.spawn(m)
	case PMILine:
		if p := a.ranks[m.Rank]; p != nil {
			p.toPMI.Send(m.Line)
		}
	case PMIPairs:
		a.replica.Learn(m.Pairs)
	case Describe:
		a.job = m.Job
	case Control:
		if m.Message.Welcome != nil {
			m.Message.Welcome.Job = a.job
		}
		if p := a.ranks[m.Rank]; p != nil {
			p.toControl.Send(m.Message)
		}
	case Input:
		if a.input != nil {
			a.input.Send(m)
		}
	case OutputTaken:
		a.outputWindow.Release(int64(m.Bytes))
	case Signal:
		a.signal(unix.SignalNum(m.Name))
	case StartGateway:
		a.gateway = startGateway(m, a.conn)
	case Close:
		a.close(m.Linger, closed)
	default:
		a.gateway.obey(order)
	}
}

func (a *agent) signal(sig syscall.Signal) {
	for pid := range a.living {
		if syscall.Kill(-pid, sig) != nil { // it has left its group
			_ = syscall.Kill(pid, sig)
		}
	}
}

func (a *agent) reap() {
	// While there are no ranks, the only children are probes, which are waited for by those who run them.
	for len(a.ranks) > 0 {
		var status syscall.WaitStatus
		pid, _ := syscall.Wait4(-1, &status, syscall.WNOHANG, nil)
		if pid <= 0 {
			return
		}
		if p := a.living[pid]; p != nil {
			delete(a.living, pid)
			a.reporting.Go(func() { p.report(status, a.conn) })
		}
	}
}

// close goes on in the background, since output still needs its acknowledgements.
func (a *agent) close(linger time.Duration, closed chan<- struct{}) {
	a.signal(syscall.SIGKILL)
	clear(a.living)
	go func() {
		copied := make(chan struct{})
		go func() { a.copying.Wait(); close(copied) }()
		select {
		case <-copied:
		case <-time.After(stragglerWait):
		}
		a.killAll()
		for _, p := range a.ranks {
			p.output[Stdout].finish()
			p.output[Stderr].finish()
		}
		links := a.gateway.close(linger)
		<-copied
		a.reporting.Wait()
		a.conn.Send(Closed{Links: links})
		<-a.conn.Close()
		close(closed)
	}()
}

// abandon is the end of an agent that has lost gompirun.
func (a *agent) abandon() int {
	a.signal(syscall.SIGKILL)
	a.killAll()
	a.gateway.close(orphanLinger)
	return 1
}
