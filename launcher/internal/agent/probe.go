package agent

import (
	"os"
	"runtime"

	"github.com/gompirun/gompi/launcher/internal/plan"
)

func probe(gpus bool, env []string) plan.Platform {
	p := plan.Platform{OS: runtime.GOOS, Arch: runtime.GOARCH, Cores: cores(), Memory: memory()}
	if gpus {
		p.GPUs = usableGPUs(append(os.Environ(), env...))
	}
	return p
}

// cores counts the CPUs that this process may use. Go's default honours a container's quota.
func cores() int {
	if os.Getenv("GOMAXPROCS") != "" {
		return runtime.NumCPU()
	}
	return runtime.GOMAXPROCS(0)
}

func (b Binding) cpus(units [][]int, localRank int) []int {
	var cpus []int
	for i := range min(max(b.Width, 1), len(units)) {
		cpus = append(cpus, units[(localRank*max(b.Width, 1)+i)%len(units)]...)
	}
	return cpus
}
