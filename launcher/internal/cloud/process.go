package cloud

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"syscall"
	"time"
)

// Program is the name of the program that rents machines.
const Program = "gompicloud"

// notMadeCode is its exit code when it could not make a cluster, has said why, and has left nothing.
const notMadeCode = 3

// Process is a running gompicloud.
type Process struct {
	command *exec.Cmd
	input   io.Closer
	answers *json.Decoder // nil if the command has a Stdout of its own
}

// Start starts gompicloud by the given command, and hands it the request.
func Start(command *exec.Cmd, request Request) (*Process, error) {
	// In a session of its own, it outlives gompirun and its terminal.
	command.SysProcAttr, command.WaitDelay = &syscall.SysProcAttr{Setsid: true}, time.Second
	command.Args = append(command.Args, "serve")
	input, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	p := &Process{command: command, input: input}
	if command.Stdout == nil {
		output, err := command.StdoutPipe()
		if err != nil {
			return nil, err
		}
		p.answers = json.NewDecoder(output)
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	request.Version = protocolVersion
	_ = json.NewEncoder(input).Encode(request) // if it has ended already, Wait says so
	return p, nil
}

// Stop tells it to give up its work, and to remove the machines that it has made.
func (p *Process) Stop() { p.input.Close() }

// Lease waits for the machines. If there are none, gompicloud has said why. The end of ctx stops it.
func (p *Process) Lease(ctx context.Context) (lease Lease, err error) {
	defer context.AfterFunc(ctx, p.Stop)()
	if p.answers.Decode(&lease) != nil || len(lease.Hosts) == 0 {
		return Lease{}, errors.New("its machines could not be rented")
	}
	return lease, nil
}

// Wait returns what the machines have cost, and an error if some may be left. gompicloud has then said which.
func (p *Process) Wait() (account Account, err error) {
	if p.answers != nil {
		_ = p.answers.Decode(&account) // there is none if nothing was made
	}
	if err := p.command.Wait(); err != nil && !errors.Is(err, exec.ErrWaitDelay) && p.command.ProcessState.ExitCode() != notMadeCode {
		return account, fmt.Errorf("%s failed (%w), so machines may still be running: see gompirun cloud list", Program, err)
	}
	return account, nil
}

// ExitCode is for after Wait. It is -1 after a signal.
func (p *Process) ExitCode() int { return p.command.ProcessState.ExitCode() }
