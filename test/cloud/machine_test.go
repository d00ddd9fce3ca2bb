package cloud

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// machine stands in for one that a provider has made.
type machine struct {
	id, public string
	boot       string
	command    *exec.Cmd
	done       chan struct{}
}

// rule is a line of a firewall, which denies what no line admits.
type rule struct {
	protocol, port string // "" for all
	from           string // a network, or "" for the account's machines
	deny           bool
}

func (w *world) startMachine(id, boot string, gpus int, rules []rule) *machine {
	w.mu.Lock()
	defer w.mu.Unlock()
	suffix := fmt.Sprintf("%d.%d", w.number, len(w.machines)+1)
	firewall := "table ip firewall { chain input { type filter hook input priority 0; iifname lo accept; ct state established,related accept;"
	for _, r := range rules {
		if r.from == "" {
			r.from = fmt.Sprintf("10.0.%d.0/24", w.number)
		}
		if firewall += " ip saddr " + r.from; r.port != "" {
			firewall += " " + r.protocol + " dport " + r.port
		}
		firewall += map[bool]string{false: " accept;", true: " reject with icmp type admin-prohibited;"}[r.deny]
	}
	firewall += " reject with icmp type admin-prohibited; }; }"

	m := &machine{id: id, public: "198.18." + suffix, boot: boot, done: make(chan struct{})}
	script, err := os.ReadFile("testdata/machine.sh")
	router, routerErr := os.Open("/proc/self/ns/net")
	if err != nil || routerErr != nil {
		panic(fmt.Sprint(err, routerErr))
	}
	defer router.Close()
	var output bytes.Buffer
	m.command = exec.Command("unshare", "--net", "--uts", "--ipc", "--pid", "--fork", "--mount-proc", "--kill-child",
		"bash", "-ec", string(script), "machine", "m"+strings.ReplaceAll(suffix, ".", "-"), "10.0."+suffix, firewall, strconv.Itoa(gpus), boot)
	m.command.Env = []string{"PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"}
	m.command.ExtraFiles, m.command.Stdout, m.command.Stderr = []*os.File{router}, &output, &output
	if err := m.command.Start(); err != nil {
		panic(err)
	}
	go func() {
		defer close(m.done)
		_ = m.command.Wait() // its state is read below
		if output.Len() > 0 {
			w.t.Logf("machine %s: %s", id, &output)
		}
		if m.command.ProcessState.Exited() {
			w.api.ended(id)
		}
	}()
	w.machines = append(w.machines, m)
	return m
}

func (m *machine) kill() { _ = m.command.Process.Signal(syscall.SIGKILL) } // it may have ended

func (m *machine) stop() {
	m.kill()
	<-m.done
}

func (m *machine) runs() bool {
	select {
	case <-m.done:
		return false
	default:
		return true
	}
}

// path is where the test sees one of the machine's files.
func (m *machine) path(name string) string {
	return fmt.Sprintf("/proc/%d/root%s", m.command.Process.Pid, name)
}

// allMachines includes those that have ended.
func (w *world) allMachines() []*machine {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.machines)
}

func (w *world) running() []*machine {
	return slices.DeleteFunc(w.allMachines(), func(m *machine) bool { return !m.runs() })
}

// reclaim takes a machine back, as a provider does.
func (w *world) reclaim(m *machine) {
	w.api.ended(m.id)
	m.stop()
}
