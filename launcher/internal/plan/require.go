package plan

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
)

// Platform is what a host has.
type Platform struct {
	OS, Arch string // as GOOS and GOARCH
	Cores    int
	Memory   uint64
	GPUs     []string // their models
	Topology Topology // if it was asked for, and the system can bind
}

// Requirements is a facet's contract with its hosts. Zero fields ask nothing.
type Requirements struct {
	Arch     string
	Cores    int
	Memory   uint64
	GPUs     int
	GPUModel string // part of the model's name, in any case
	Nodes    int    // how many hosts to use
}

// GoArch turns what uname -m prints into Go's name for it.
func GoArch(machine string) string {
	switch machine = strings.ToLower(machine); machine {
	case "x86_64", "x86-64", "x64":
		return "amd64"
	case "aarch64":
		return "arm64"
	}
	return machine
}

// Shortfall says what p lacks, or returns "".
func (r Requirements) Shortfall(p Platform) string {
	var lacks []string
	if r.Arch != "" && r.Arch != p.Arch {
		lacks = append(lacks, fmt.Sprintf("is %s, not %s", p.Arch, r.Arch))
	}
	if p.Cores < r.Cores {
		lacks = append(lacks, fmt.Sprintf("has %d of the %d cores required", p.Cores, r.Cores))
	}
	// The kernel and firmware keep a little, so a "64 GiB" host reports less.
	if p.Memory < r.Memory-r.Memory/16 {
		lacks = append(lacks, fmt.Sprintf("has %s of the %s of memory required", humanize.IBytes(p.Memory), humanize.IBytes(r.Memory)))
	}
	matching := 0
	for _, model := range p.GPUs {
		if strings.Contains(strings.ToLower(model), strings.ToLower(r.GPUModel)) {
			matching++
		}
	}
	if r.GPUModel != "" && matching < max(r.GPUs, 1) {
		lacks = append(lacks, fmt.Sprintf("has %d of the %d %s GPUs required (it has %q)", matching, max(r.GPUs, 1), r.GPUModel, p.GPUs))
	} else if matching < r.GPUs {
		lacks = append(lacks, fmt.Sprintf("has %d of the %d GPUs required", matching, r.GPUs))
	}
	return strings.Join(lacks, ", and ")
}
