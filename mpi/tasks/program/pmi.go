package program

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync/atomic"
	"syscall"

	"github.com/gompirun/gompi/internal/pmi"
)

// pmiService lets an MPI program's processes find each other. Each rank serves its own
// process, and at each of the protocol's barriers the ranks exchange what was put.
type pmiService struct {
	team    *team
	ours    net.Conn
	theirs  *os.File
	replica pmi.Replica
	inMPI   atomic.Bool // the process is between MPI_Init and MPI_Finalize
	done    chan struct{}
}

// round is one rank's part in a barrier.
type round struct {
	Pairs  map[string]string
	Exited bool
}

// servePMI calls stop if the process must be ended.
func servePMI(m *team, stop func(cause error)) (*pmiService, error) {
	syscall.ForkLock.RLock() // so that no other task's process inherits them
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(pair[0])
		syscall.CloseOnExec(pair[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, os.NewSyscallError("socketpair", err)
	}
	ours := os.NewFile(uintptr(pair[0]), "pmi")
	defer ours.Close()
	s := &pmiService{team: m, theirs: os.NewFile(uintptr(pair[1]), "pmi"), done: make(chan struct{})}
	if s.ours, err = net.FileConn(ours); err != nil {
		s.theirs.Close()
		return nil, err
	}
	go func() {
		defer close(s.done)
		if err := s.serve(); err != nil {
			stop(err)
		}
	}()
	return s, nil
}

func (s *pmiService) serve() (err error) {
	var answer string
	server := pmi.NewServer(1, func(_ int, line string) { answer += line })
	server.Share = func(pairs map[string]string) { _, err = s.barrier(round{Pairs: pairs}) }
	for lines := pmi.NewScanner(s.ours); lines.Scan(); {
		var onward string
		if answer, onward = s.replica.Handle(lines.Text()); onward != "" {
			switch event := server.Handle(0, onward); event.Kind {
			case pmi.Joined, pmi.Finalized:
				s.inMPI.Store(event.Kind == pmi.Joined)
			case pmi.Aborted:
				return fmt.Errorf("it called MPI_Abort with code %d", event.Code)
			case pmi.ForeignJoined:
				return errors.New("it has loaded an MPI library other than gompi's: run make libmpi, and set GOMPI_LIBMPI to the folder that it fills")
			}
		}
		if err != nil {
			return err
		}
		_, _ = io.WriteString(s.ours, answer) // if the process is dead, its exit is the news
	}
	return nil
}

func (s *pmiService) barrier(mine round) (allExited bool, err error) {
	all, err := exchange(s.team, s.team.fragile, mine)
	if err != nil {
		return false, fmt.Errorf("%w: %w", errFollowed, err)
	}
	allExited = true
	for _, theirs := range all {
		s.replica.Learn(theirs.Pairs)
		allExited = allExited && theirs.Exited
	}
	return allExited, nil
}

// finish takes how the process ended. After a success it goes on to barriers for as long as others do.
func (s *pmiService) finish(err error) error {
	if err == nil && s.inMPI.Load() && s.team.size > 1 {
		err = errors.New("it exited without calling MPI_Finalize")
	}
	if err != nil {
		s.team.alarm()
	}
	s.theirs.Close()
	s.ours.Close()
	<-s.done
	for allExited := false; err == nil && !allExited; {
		allExited, err = s.barrier(round{Exited: true})
	}
	return err
}
