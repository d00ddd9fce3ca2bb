package abi

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/pmi"
	"github.com/gompirun/gompi/mpi"
)

// The phases of the library.
const (
	fresh = iota
	starting
	running
	finalized
)

// envSurvive is mpi.WithSurvival for programs that cannot pass an option.
const envSurvive = "GOMPI_SURVIVE"

var (
	phase atomic.Int32

	// These are set before the phase becomes running.
	world       *mpi.World
	threadLevel int
	concurrent  bool // threads may call at the same time
	mainThread  uintptr
)

func notRunning() error {
	if phase.Load() == finalized {
		return errorf(classOther, "MPI_Finalize has already been called")
	}
	return errorf(classOther, "MPI_Init has not been called")
}

func mpiInit() error {
	_, err := mpiInitThread(constant.ThreadSingle)
	return err
}

func mpiInitThread(required int) (provided int, err error) {
	if !phase.CompareAndSwap(fresh, starting) {
		return 0, errorf(classOther, "MPI can be initialized only once")
	}
	adoptEnvironment()
	engine.CallersOwnThreads = true
	options, err := initOptions()
	if err != nil {
		return 0, err
	}
	if world, err = mpi.Init(context.Background(), options...); err != nil {
		return 0, err
	}
	threadLevel, mainThread = min(max(required, constant.ThreadSingle), constant.ThreadMultiple), callC(host.ThreadID)
	concurrent = threadLevel == constant.ThreadMultiple
	if appnum, err := strconv.Atoi(os.Getenv(pmi.EnvAppnum)); err == nil {
		commFacts[keyAppnum] = integerFact(appnum)
	}
	predefineComms()
	phase.Store(running)
	atomic.StoreInt32(&host.Known.initialized, 1)
	return threadLevel, nil
}

// adoptEnvironment brings in what the program has set. Go's own copy dates from the start of the process.
func adoptEnvironment() {
	settings := map[string]string{}
	environ := array{*(*address)(host.Environ), true}
	for i := 0; environ.at != 0 && environ.get(i) != 0; i++ {
		name, value, _ := strings.Cut(stringAt(address(environ.get(i))), "=")
		settings[name] = value
	}
	for name, value := range settings {
		if os.Getenv(name) != value {
			_ = os.Setenv(name, value) // fails only for a name that no variable of ours has
		}
	}
}

func initOptions() ([]mpi.Option, error) {
	text := strings.TrimSpace(os.Getenv(envSurvive))
	if text == "" {
		return nil, nil
	}
	switch survive, err := strconv.ParseBool(text); {
	case err != nil:
		return nil, errorf(classArg, "%s=%s: want 1 or 0", envSurvive, text)
	case survive:
		return []mpi.Option{mpi.WithSurvival()}, nil
	}
	return nil, nil
}

func mpiFinalize() error {
	// Libraries clean up in the callbacks of these attributes, while MPI still works.
	for _, h := range []handle{commSelf, commWorld} {
		if err := comms.find(h).deleteAttrs(); err != nil {
			return err
		}
	}
	if err := mpiBufferFlush(); err != nil {
		return err
	}
	if err := world.Finalize(); err != nil {
		return err
	}
	phase.Store(finalized)
	atomic.StoreInt32(&host.Known.finalized, 1)
	return nil
}

func mpiAbort(code int) error {
	abort(code, fmt.Sprintf("MPI_Abort was called with code %d", code))
	return nil
}

// abort ends the job, or outside one the process.
func abort(code int, reason string) {
	host.Flush() // Go's exit does not
	if phase.Load() == running {
		(*comm.Comm)(world.Comm).Runtime().Boot().Abort(code, reason)
	}
	fmt.Fprintln(os.Stderr, "gompi:", reason)
	os.Exit(control.ExitStatus(code))
}

func mpiQueryThread() (int, error)   { return threadLevel, nil }
func mpiIsThreadMain() (bool, error) { return callC(host.ThreadID) == mainThread, nil }

func mpiGetVersion() (version, subversion int, err error) {
	if family == standard {
		return 5, 0, nil
	}
	return 4, 1, nil
}

// version is set by the build.
var version string

func mpiGetLibraryVersion() (string, error) {
	return fmt.Sprintf("gompi %s, with the %v ABI", cmp.Or(version, "(devel)"), family), nil
}

func mpiGetProcessorName() (string, error) {
	return clip(world.Place().Host, constant.MaxProcessorName-1), nil
}

func mpiAllocMem(size int) (address, error) { return allocate(size) }

func mpiFreeMem(at address) error {
	release(at)
	return nil
}

func mpiGetHwResourceInfo() (handle, error) { return newInfo(), nil }

func mpixGPUQuerySupport(int) (bool, error) { return false, nil }
func mpixQueryCudaSupport() (bool, error)   { return false, nil }
func unsupportedDevice() (bool, error)      { return false, nil }

// Exit is for when the process exits.
func Exit() {}
