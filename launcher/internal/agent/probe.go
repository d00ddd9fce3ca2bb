package agent

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/gompirun/gompi/launcher/internal/plan"
)

func probe(gpus bool) plan.Platform {
	p := plan.Platform{OS: runtime.GOOS, Arch: runtime.GOARCH, Cores: cores(), Memory: memory()}
	if gpus {
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		// A host without a working driver has no GPU that a job could use.
		if out, err := exec.CommandContext(ctx, "nvidia-smi", "--query-gpu=name", "--format=csv,noheader").Output(); err == nil {
			for model := range strings.Lines(string(out)) {
				p.GPUs = append(p.GPUs, strings.TrimSpace(model))
			}
		}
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
