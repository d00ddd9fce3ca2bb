package pmi

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"syscall"
)

// The variables by which a launcher offers PMI.
const (
	EnvFD   = "PMI_FD"
	EnvRank = "PMI_RANK"
	EnvSize = "PMI_SIZE"
)

// EnvAppnum holds the position of a rank's program on gompirun's command line.
const EnvAppnum = "GOMPI_APPNUM"

// EnvJoined holds the id of the process that took up the launcher's offer. By it,
// that process's children know that what other launchers' variables say is not about them.
const EnvJoined = "GOMPI_JOINED"

// Connect joins the launcher that started this process. It returns nil and no error
// when there is none, or another process has taken the rank, and an error when there is one that it cannot join.
func Connect(ctx context.Context) (*Client, error) {
	self := strconv.Itoa(os.Getpid())
	var join func(context.Context) (*Client, error)
	joined := os.Getenv(EnvJoined)
	if joined == self && os.Getenv(EnvFD) == "" {
		return nil, errors.New("this process has already joined its job: call Init once")
	}
	switch claimed, err := Claim(PMISocket); {
	case err == nil:
		join = func(ctx context.Context) (*Client, error) { return joinOver(ctx, claimed) }
	case errors.Is(err, ErrTaken):
		return nil, nil
	case os.Getenv(EnvFD) != "": // as under other launchers, or in a container that cannot reach the agent
		join = joinByDescriptor
	case joined != "":
		return nil, nil
	case os.Getenv(envCoordinator) != "":
		join = joinCoordinator
	default:
		return nil, foreignLauncher()
	}
	defer func() {
		for _, name := range []string{EnvFD, EnvRank, EnvSize, envSecret} {
			os.Unsetenv(name)
		}
		os.Setenv(EnvJoined, self)
	}()
	return join(ctx)
}

func joinOver(ctx context.Context, conn net.Conn) (*Client, error) {
	rank, size, err := rankAndSize(EnvRank, EnvSize)
	if err != nil {
		conn.Close()
		return nil, err
	}
	return open(ctx, conn, rank, size, nil)
}

func joinByDescriptor(ctx context.Context) (*Client, error) {
	fd, err := strconv.ParseUint(os.Getenv(EnvFD), 10, 31)
	if err != nil {
		return nil, fmt.Errorf("%s=%q is not a descriptor", EnvFD, os.Getenv(EnvFD))
	}
	if err := checkSocket(int(fd)); err != nil {
		return nil, fmt.Errorf("the launcher's socket (%s=%d) did not reach this process: %w; "+
			"a wrapper between them must keep descriptors open, as exec does", EnvFD, fd, err)
	}
	// The copy that FileConn makes is not inherited by children.
	inherited := os.NewFile(uintptr(fd), "pmi")
	conn, err := net.FileConn(inherited)
	inherited.Close()
	if err != nil {
		return nil, fmt.Errorf("opening the launcher's socket: %w", err)
	}
	return joinOver(ctx, conn)
}

func rankAndSize(rankName, sizeName string) (rank, size int, err error) {
	size, err = strconv.Atoi(os.Getenv(sizeName))
	if err != nil || size < 1 {
		return 0, 0, fmt.Errorf("%s=%q: set it to the number of ranks", sizeName, os.Getenv(sizeName))
	}
	rank, err = strconv.Atoi(os.Getenv(rankName))
	if err != nil || rank < 0 || rank >= size {
		return 0, 0, fmt.Errorf("%s=%q is not a rank from 0 to %d", rankName, os.Getenv(rankName), size-1)
	}
	return rank, size, nil
}

// foreignLauncher keeps a program from running as many copies of rank 0.
// Launchers come before the schedulers that they may run under, since the first sign decides.
func foreignLauncher() error {
	for _, launcher := range []struct{ sign, size, problem string }{
		{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_SIZE", "Open MPI's mpirun, which gompi cannot join: use gompirun, which takes the same flags"},
		{"PMI_PORT", "", "a launcher that offers PMI on a port: use gompirun, or mpiexec.hydra without -pmi-port"},
		{EnvRank, EnvSize, "a launcher that does not set " + EnvFD + ": use gompirun, mpiexec.hydra or srun --mpi=pmi2"},
		{"SLURM_STEP_NUM_TASKS", "SLURM_STEP_NUM_TASKS", "srun without PMI: add --mpi=pmi2, or use gompirun inside the allocation"},
		{"PMIX_RANK", "", "a PMIx launcher, which gompi cannot join: use gompirun, mpiexec.hydra or srun --mpi=pmi2"},
		{envIndex, envJobSize, "a Kubernetes Indexed Job: set " + envCoordinator + ", " + envJobSize + " and " + envSecret +
			" in its pods, or " + envJobSize + "=1 to run each alone"},
	} {
		switch {
		case os.Getenv(launcher.sign) == "":
		case os.Getenv(launcher.size) == "1":
			return nil
		default:
			return errors.New("this program was started by " + launcher.problem)
		}
	}
	return nil
}

// checkSocket keeps Connect from closing a descriptor that has been reused for something else.
func checkSocket(fd int) error {
	_, err := syscall.Getsockname(fd)
	return err
}
