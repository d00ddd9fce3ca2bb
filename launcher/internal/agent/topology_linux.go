package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gompirun/gompi/launcher/internal/plan"
)

// topology lists the CPUs that this process may use.
func topology() plan.Topology {
	var allowed unix.CPUSet
	if unix.SchedGetaffinity(0, &allowed) != nil {
		return nil
	}
	var cpus []plan.CPU
	for number := range int(unsafe.Sizeof(allowed)) * 8 {
		if allowed.IsSet(number) {
			cpus = append(cpus, describeCPU(number))
		}
	}
	return plan.NewTopology(cpus)
}

// describeCPU takes a part that the kernel does not show to be the core or, from L3 up, the socket.
func describeCPU(number int) plan.CPU {
	dir := fmt.Sprintf("/sys/devices/system/cpu/cpu%d", number)
	cpu := plan.CPU{plan.Thread: number}
	cpu[plan.Core] = leadingNumber(dir+"/topology/thread_siblings_list", number)
	cpu[plan.Socket] = leadingNumber(dir+"/topology/physical_package_id", 0)
	cpu[plan.L1], cpu[plan.L2], cpu[plan.L3], cpu[plan.NUMA] = cpu[plan.Core], cpu[plan.Core], cpu[plan.Socket], cpu[plan.Socket]
	caches, _ := filepath.Glob(dir + "/cache/index[0-9]")
	for _, cache := range caches {
		if level := plan.L1 + plan.Level(leadingNumber(cache+"/level", 0)-1); level >= plan.L1 && level <= plan.L3 {
			cpu[level] = leadingNumber(cache+"/shared_cpu_list", cpu[level])
		}
	}
	if nodes, _ := filepath.Glob(dir + "/node[0-9]*"); nodes != nil {
		cpu[plan.NUMA], _ = strconv.Atoi(strings.TrimPrefix(filepath.Base(nodes[0]), "node"))
	}
	return cpu
}

func leadingNumber(path string, otherwise int) (n int) {
	text, _ := os.ReadFile(path)
	if _, err := fmt.Sscanf(string(text), "%d", &n); err != nil {
		return otherwise
	}
	return n
}

// withAffinity runs start with this locked thread, and so its child, confined to cpus.
func withAffinity(cpus []int, start func() error) error {
	if cpus == nil {
		return start()
	}
	var before, bound unix.CPUSet
	for _, cpu := range cpus {
		bound.Set(cpu)
	}
	if err := unix.SchedGetaffinity(0, &before); err != nil {
		return err
	}
	if err := unix.SchedSetaffinity(0, &bound); err != nil {
		return fmt.Errorf("binding to CPUs %v: %w", cpus, err)
	}
	defer func() { _ = unix.SchedSetaffinity(0, &before) }()
	return start()
}
