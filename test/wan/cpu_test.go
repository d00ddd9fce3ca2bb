package wan

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// BenchmarkGatewayCPU streams over loopback, and counts the CPU time of all but the ranks: the cores that a Gbit/s takes at the two gateways together.
func BenchmarkGatewayCPU(b *testing.B) {
	if err := build(); err != nil {
		b.Fatal(err)
	}
	dir := b.TempDir()
	file := filepath.Join(dir, "job.yaml")
	if err := os.WriteFile(file, []byte("facets: [{name: a, listen: '127.0.0.1:7411'}, {name: b}]"), 0o644); err != nil {
		b.Fatal(err)
	}
	for _, setup := range []struct {
		name  string
		sites [][]string
	}{
		{"one site", [][]string{{"-facets", "2", "-n", "1"}}},
		{"two sites", [][]string{{"-facets", file, "-facet", "a"}, {"-facets", file, "-facet", "b"}}},
	} {
		b.Run(setup.name, func(b *testing.B) {
			output, cpu := runTogether(b, dir, setup.sites)
			gigabits := figure(b, output, "in all") * (8 << 20) / 1e9
			ranks := figure(b, output, "facet 0 used") + figure(b, output, "facet 1 used")
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(figure(b, output, "goodput"), "Mbit/s")
			b.ReportMetric((cpu.Seconds()-ranks)/gigabits, "cores/Gbit/s")
			b.ReportMetric(ranks/gigabits, "ranks-cores/Gbit/s")
		})
	}
}

func runTogether(b *testing.B, dir string, sites [][]string) (output string, cpu time.Duration) {
	key, err := exec.Command(program("gompirun"), "keygen").Output()
	if err != nil {
		b.Fatal(err)
	}
	type result struct {
		output []byte
		state  *os.ProcessState
	}
	results := make(chan result, len(sites))
	for _, flags := range sites {
		cmd := exec.CommandContext(b.Context(), program("gompirun"), append(flags, program("probe"), "stream", "-time", streamTime().String())...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOMPI_KEY="+string(key))
		go func() {
			out, _ := cmd.CombinedOutput()
			results <- result{out, cmd.ProcessState}
		}()
	}
	for range sites {
		r := <-results
		if r.state == nil || !r.state.Success() {
			b.Fatalf("%v\n%s", r.state, r.output)
		}
		output, cpu = output+string(r.output), cpu+r.state.UserTime()+r.state.SystemTime()
	}
	return output, cpu
}
