package limits

import (
	"fmt"
	"io"
	"math"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
)

func TestControlGroups(t *testing.T) {
	for name, c := range map[string]struct {
		files         map[string]string
		quota         float64
		memory, kills uint64
	}{
		"none": {nil, math.Inf(1), math.MaxUint64, 0},
		"version 2, with the limits on a parent": {map[string]string{
			"proc/self/cgroup":                     "0::/job/step\n",
			"proc/self/mountinfo":                  "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n",
			"sys/fs/cgroup/job/cpu.max":            "150000 100000\n",
			"sys/fs/cgroup/job/memory.max":         "4096\n",
			"sys/fs/cgroup/job/step/cpu.max":       "max 100000\n",
			"sys/fs/cgroup/job/step/memory.max":    "max\n",
			"sys/fs/cgroup/job/step/memory.events": "oom 5\noom_kill 2\n",
		}, 1.5, 4096, 2},
		"version 1, in a container": {map[string]string{
			"proc/self/cgroup": "5:cpuset:/x\n4:cpu,cpuacct:/docker/a\n3:memory:/docker/a\n0::/\n",
			"proc/self/mountinfo": "1 0 0:1 /x /g/set rw - cgroup cgroup rw,cpuset\n" +
				"2 0 0:2 /docker/a /g/cpu rw - cgroup cgroup rw,cpu,cpuacct\n3 0 0:3 /docker/a /g/memory rw - cgroup cgroup rw,memory\n",
			"g/cpu/cpu.cfs_quota_us":         "300000\n",
			"g/cpu/cpu.cfs_period_us":        "100000\n",
			"g/memory/memory.limit_in_bytes": "8192\n",
			"g/memory/memory.oom_control":    "oom_kill_disable 0\nunder_oom 0\noom_kill 1\n",
		}, 3, 8192, 1},
	} {
		root := fstest.MapFS{}
		for path, text := range c.files {
			root[path] = &fstest.MapFile{Data: []byte(text)}
		}
		if g := findGroups(root); g.cpuQuota() != c.quota || g.memoryLimit() != c.memory || g.memoryKills() != c.kills {
			t.Errorf("%s: %v CPUs, %d bytes, %d kills", name, g.cpuQuota(), g.memoryLimit(), g.memoryKills())
		}
	}
}

func TestExplainNamesTheLimitOnce(t *testing.T) {
	for errno, want := range map[syscall.Errno]string{
		syscall.EMFILE: "ulimit -n", syscall.EAGAIN: "ulimit -u", syscall.ENOMEM: "ulimit -v", syscall.EADDRNOTAVAIL: "port_range",
	} {
		if got := Explain(fmt.Errorf("twice: %w", Explain(errno))).Error(); strings.Count(got, want) != 1 {
			t.Errorf("%q should name %s once", got, want)
		}
	}
	if Explain(nil) != nil || Explain(io.EOF) != io.EOF { //nolint:errorlint // the very same
		t.Error("another error was changed")
	}
}
