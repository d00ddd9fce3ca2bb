package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/gompirun/gompi/internal/limits"
	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/supervisor"
)

// runInForeground runs a job with this process's streams and signals, and returns the exit code.
func runInForeground(settings supervisor.Settings) int {
	signals := make(chan os.Signal, 8)
	for _, sig := range slices.Concat(agent.Relayed, []os.Signal{syscall.SIGQUIT, syscall.SIGTSTP, syscall.SIGWINCH, syscall.SIGPIPE}) {
		if sig != syscall.SIGHUP || !signal.Ignored(sig) { // as it is under nohup
			signal.Notify(signals, sig)
		}
	}
	limits.Raise()
	stopExiting := exitOnInterrupt()
	self, err := os.Executable()
	var run *supervisor.Run
	if err == nil {
		run, err = supervisor.Start(context.Background(), settings, supervisor.Process{
			Gompirun: self, Env: os.Environ(), Stdin: foregroundInput{}, Stdout: os.Stdout, Stderr: os.Stderr,
		})
	}
	if stopExiting(); err != nil {
		fmt.Fprintln(os.Stderr, "gompirun:", err)
		return 1
	}
	go func() {
		for received := range signals {
			switch sig := received.(syscall.Signal); sig {
			case syscall.SIGPIPE: // the write that failed says more
			case syscall.SIGTSTP:
				suspend(run)
			default:
				_ = run.Signal(sig) // fails only once the job is over
			}
		}
	}()
	code, _ := run.Wait()
	return code
}

// exitOnInterrupt is for the time before the job starts, which is long if there are large inputs to read.
// A job that starts soon after the signal handles it itself.
func exitOnInterrupt() (stop func()) {
	const startWait = 500 * time.Millisecond
	signals, started := make(chan os.Signal, 1), make(chan struct{})
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	go func() {
		defer signal.Stop(signals)
		select {
		case <-started:
		case sig := <-signals:
			select {
			case <-started:
			case <-time.After(startWait):
				fmt.Fprintln(os.Stderr, "gompirun: interrupted before the job had started")
				os.Exit(128 + int(sig.(syscall.Signal)))
			}
		}
	}()
	return func() { close(started) }
}

// suspend stops the ranks with gompirun, as Ctrl-Z should.
func suspend(run *supervisor.Run) {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	_ = run.Signal(syscall.SIGTSTP)
	select {
	case <-continued:
	case <-time.After(100 * time.Millisecond): // for the orders to leave
		_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
		<-continued
	}
	_ = run.Signal(syscall.SIGCONT)
}

// foregroundInput is standard input. While gompirun is in its terminal's background, Read waits.
type foregroundInput struct{}

func (foregroundInput) Read(b []byte) (int, error) {
	// Otherwise the read would stop gompirun. Children would inherit this, so it is left until they have started.
	signal.Ignore(syscall.SIGTTIN)
	for {
		n, err := os.Stdin.Read(b)
		if !errors.Is(err, syscall.EIO) || !term.IsTerminal(syscall.Stdin) {
			return n, err
		}
		time.Sleep(time.Second)
	}
}
