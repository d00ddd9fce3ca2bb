package login

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"runtime"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gompirun/gompi/internal/awake"
	"github.com/gompirun/gompi/internal/lan"
	"github.com/gompirun/gompi/internal/wire"
	"github.com/gompirun/gompi/launcher/internal/agent"
)

const (
	// stragglerLimit is how long a step may go without news, once it has begun, before its missing nodes are given up.
	stragglerLimit = time.Minute
	// manyNodes would each write the agent to a shared home at once, so this host writes it first.
	manyNodes = 8
)

// stepScript is for the shells of a step. A node of another platform drops out.
const stepScript = `[ -n "$SLURMD_NODENAME" ] || exit 0
trap 'echo "gompi-skip $SLURMD_NODENAME"' EXIT
[ "$(uname -s) $(uname -m)" = %s ] || exit 0
export %s=%s
`

// Step is one srun with an agent on each of its nodes. Its input goes to all of them, so it
// carries only what they all need, and each agent calls back for a stream of its own.
type Step struct {
	child    *child
	shells   *Session
	file     File
	listener net.Listener
	arrivals map[string]chan net.Conn // by node; nil arrives for one that has dropped out
	end      func()                   // waits for srun

	mu       sync.Mutex
	awaited  map[string]bool // nodes that have not arrived; true for those that have asked for the agent
	asking   int
	fileSent bool
	sessions int // that have not been waited for
	stopWait func() bool
}

// StartStep runs t, which starts a shell on each of nodes. The caller must then call Session for every one.
func (d *Dialer) StartStep(ctx context.Context, t Target, nodes []string, network lan.Config) (*Step, error) {
	file, err := d.Agent(runtime.GOOS, runtime.GOARCH)
	if err != nil {
		return nil, err
	}
	if len(nodes) >= manyNodes {
		if here, err := d.Dial(ctx, Target{Label: "this host", Route: "sh", Command: []string{"/bin/sh"}, Env: t.Env}); err == nil {
			_ = here.Wait() // it was hung up on
		}
	}
	listener, addrs, err := lan.Listen(network)
	if err != nil {
		return nil, err
	}
	child, err := d.startChild(t)
	if err != nil {
		listener.Close()
		return nil, err
	}
	s := &Step{
		child: child, shells: child.session(), file: file, listener: listener,
		arrivals: map[string]chan net.Conn{}, awaited: map[string]bool{},
	}
	stopReport := d.reportDelay(t, child)
	s.stopWait, s.end = stopReport, sync.OnceFunc(func() { _ = s.shells.Wait() })
	for _, node := range nodes {
		s.arrivals[node], s.awaited[node] = make(chan net.Conn, 1), false
	}
	call := agent.Callback{Secret: rand.Text(), Addrs: addrs}
	fmt.Fprint(s.shells, fmt.Sprintf(stepScript, Quote(ownUname()), agent.EnvCall, Quote(call.String())),
		d.cacheScript(), fmt.Sprintf(installAgent, file.Digest, file.Size))
	context.AfterFunc(ctx, s.dropAwaited(true))
	go s.hearShells()
	go s.answerCalls(ctx, []byte(call.Secret))
	return s, nil
}

func ownUname() string {
	var name unix.Utsname
	_ = unix.Uname(&name) // it fails only for a bad pointer
	return unix.ByteSliceToString(name.Sysname[:]) + " " + unix.ByteSliceToString(name.Machine[:])
}

// Session waits for a node's agent. It returns nil if the node has dropped out, and should be tried alone.
func (s *Step) Session(node string) *Session {
	conn := <-s.arrivals[node]
	if conn == nil {
		s.endIfUnused(0)
		return nil
	}
	return &Session{
		Reader: bufio.NewReaderSize(conn, 64<<10), Writer: conn, hangUp: func() { conn.Close() },
		wait: func() error {
			s.endIfUnused(1)
			if said := s.child.stderr.String(); said != "" {
				return errors.New(said)
			}
			return errLeft
		},
	}
}

func (s *Step) endIfUnused(ended int) {
	s.mu.Lock()
	s.sessions -= ended
	unused := s.sessions == 0 && len(s.awaited) == 0
	s.mu.Unlock()
	if unused {
		s.end()
	}
}

func (s *Step) hearShells() {
	defer s.dropAwaited(true)()
	for {
		line, err := nextWord(s.shells, "gompi-")
		if err != nil {
			return
		}
		word, node, _ := strings.Cut(line, " ")
		s.mu.Lock()
		if asked, awaited := s.awaited[node]; word != "gompi-send" {
			s.arrive(node, nil)
		} else if awaited && !asked {
			s.awaited[node] = true
			s.asking++
			s.progress()
		}
		s.mu.Unlock()
	}
}

func (s *Step) answerCalls(ctx context.Context, secret []byte) {
	defer s.dropAwaited(true)()
	for {
		conn, err := s.listener.Accept()
		if err != nil {
			return
		}
		go func() {
			var node string
			err := lan.Guard(ctx, conn, func() (err error) {
				if _, err = lan.Verify(conn, secret, wire.Addr{}); err == nil {
					node, err = agent.AnswerCall(conn)
				}
				return err
			})
			s.mu.Lock()
			defer s.mu.Unlock()
			if err != nil || !s.arrive(node, conn) {
				conn.Close()
			}
		}()
	}
}

// dropAwaited returns a function that gives up the nodes that have not arrived: all, or those that have said nothing.
func (s *Step) dropAwaited(all bool) func() {
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		all = all || s.fileSent
		for node, asked := range s.awaited {
			if all || !asked {
				s.arrive(node, nil)
			}
		}
	}
}

// arrive reports whether the node was awaited.
func (s *Step) arrive(node string, conn net.Conn) bool {
	asked, awaited := s.awaited[node]
	if !awaited {
		return false
	}
	if delete(s.awaited, node); asked {
		s.asking--
	}
	if conn != nil {
		s.sessions++
	}
	s.arrivals[node] <- conn
	s.progress()
	return true
}

// progress sends the agent once every shell has spoken. One that had not yet read its script would read past it.
func (s *Step) progress() {
	s.stopWait()
	if len(s.awaited) == 0 {
		s.listener.Close()
		return
	}
	s.stopWait = awake.AfterFunc(stragglerLimit, s.dropAwaited(false))
	if s.asking == len(s.awaited) && !s.fileSent {
		s.fileSent = true
		go func() { _ = s.file.copyTo(s.shells) }() // if this fails, the nodes are given up
	}
}
