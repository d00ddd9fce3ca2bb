package abi

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// describeEnvironment fills MPI_INFO_ENV.
func describeEnvironment() {
	dir, _ := os.Getwd() // the key is left out if there is none
	facts := [][2]string{{"maxprocs", strconv.Itoa(world.Size())}, {"host", world.Place().Host}, {"wdir", dir}}
	if len(os.Args) > 0 {
		facts = append(facts, [2]string{"command", os.Args[0]}, [2]string{"argv", strings.Join(os.Args[1:], " ")})
	}
	for _, fact := range facts {
		if fact[1] != "" {
			_ = mpiInfoSet(infos.find(infoEnv), fact[0], clip(fact[1], constant.MaxInfoVal-1)) // both fit
		}
	}
}

const memoryKindsKey = "mpi_memory_alloc_kinds"

func memoryKinds() string {
	if cuda, _ := mpixQueryCudaSupport(); cuda {
		return "mpi,system,cuda"
	}
	return "mpi,system"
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
