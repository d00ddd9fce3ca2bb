package agent

import (
	"os"
	"runtime"

	"github.com/gompirun/gompi/internal/limits"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

func probe(q Probe) plan.Platform {
	p := plan.Platform{OS: runtime.GOOS, Arch: runtime.GOARCH, Cores: cores(), Memory: limits.Memory()}
	if q.GPUs {
		p.GPUs = usableGPUs(append(os.Environ(), q.Env...))
	}
	if q.Topology {
		p.Topology = topology()
	}
	return p
}
