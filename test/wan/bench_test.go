package wan

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/gompirun/gompi/test/lab"
	"github.com/gompirun/gompi/test/testkit"
)

var streamSeconds = flag.Int("seconds", 15, "how long each of the benchmarks' streams lasts")

func streamTime() time.Duration { return time.Duration(*streamSeconds) * time.Second }

// BenchmarkGoodput streams 1 MiB messages from rank to rank, from a cold start,
// and then runs iperf3 with BBR for as long over the same uplink.
func BenchmarkGoodput(b *testing.B) {
	testkit.NeedProgram(b, "iperf3", "iperf3")
	for _, path := range []struct{ rate, loss, lanes string }{
		{"200", "0", "auto"}, {"200", "1", "auto"}, {"200", "0", "quic"}, {"200", "1", "quic"}, {"1000", "0", "auto"},
	} {
		for _, kind := range []string{lab.Open, lab.Cone, lab.Symmetric} {
			b.Run(fmt.Sprintf("rate=%s/loss=%s/lanes=%s/%s", path.rate, path.loss, path.lanes, kind), func(b *testing.B) {
				j := newJob(b, []string{kind, kind}, "-rate", path.rate, "-loss", path.loss)
				output := succeed(j.start("-lanes", path.lanes, program("probe"), "stream", "-time", streamTime().String()))
				if testing.Verbose() {
					b.Log(output)
				}
				ours := figure(b, output, "goodput")
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(ours, "Mbit/s")
				if path.lanes == "auto" {
					theirs := j.iperf("bbr", streamTime())(0)
					b.ReportMetric(theirs, "iperf3-Mbit/s")
					b.ReportMetric(ours/theirs, "ratio")
				}
			})
		}
	}
}

// iperf starts one TCP flow up site a's link. The function that it returns waits for its end, and gives its Mbit/s after skip.
func (j *job) iperf(congestion string, span time.Duration) func(skip time.Duration) float64 {
	j.Start("pub", "iperf3", "--server", "--one-off", "--forceflush").Await("listening")
	client := j.Start("a1", "iperf3", "--client", j.Addr("pub"), "-C", congestion, "--time", fmt.Sprint(span.Seconds()), "--json")
	return func(skip time.Duration) float64 {
		type sum struct{ Start, End, Bytes float64 }
		var result struct {
			Intervals []struct{ Sum sum }
			End       struct {
				Received sum `json:"sum_received"`
			}
		}
		if err := json.Unmarshal([]byte(client.Succeed()), &result); err != nil {
			j.t.Fatal(err)
		}
		total := result.End.Received
		for _, interval := range result.Intervals[:int(skip.Seconds())] {
			total.Start, total.Bytes = interval.Sum.End, total.Bytes-interval.Sum.Bytes
		}
		if testing.Verbose() {
			for _, interval := range result.Intervals {
				fmt.Printf("iperf3 at %.0f s: %.1f\n", interval.Sum.Start, interval.Sum.Bytes*8e-6)
			}
		}
		return total.Bytes * 8e-6 / (total.End - total.Start)
	}
}

// BenchmarkLatency times 1 MiB one way beside Open MPI, and an 8-byte allreduce over 2 facets of 4 ranks.
func BenchmarkLatency(b *testing.B) {
	j := newJob(b, []string{lab.Open, lab.Open}, "-rate", "1000")
	j.facet["a"], j.facet["b"] = ", np: 4", ", np: 4"
	output := succeed(j.start(program("probe"), "latency"))
	ours, theirs := figure(b, output, "one-way"), j.openMPIOneWay()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours, "1MiB-ms")
	b.ReportMetric(theirs, "openmpi-1MiB-ms")
	b.ReportMetric(ours/theirs, "ratio")
	b.ReportMetric(figure(b, output, "allreduce"), "allreduce-ms")
}

func (j *job) openMPIOneWay() float64 {
	prefix := testkit.NeedPeer(j.t, "openmpi")
	peer, agent := program("peer"), program("agent")
	j.Run("a1", "cc", "-O2", "-o", peer, filepath.Join(testkit.Root(), "test/bench/peer.c"),
		"-I"+prefix+"/include", "-L"+prefix+"/lib", "-Wl,-rpath,"+prefix+"/lib", "-lmpi")
	// In place of ssh, the agent enters the other node's namespaces.
	script := "#!/bin/sh\nnode=$1; shift\nexec \"$WANLAB_PROGRAM\" exec \"$node\" sh -c \"$*\"\n"
	if err := os.WriteFile(agent, []byte(script), 0o755); err != nil {
		j.t.Fatal(err)
	}
	j.Env = append(j.Env, "WANLAB_PROGRAM="+filepath.Join(testkit.Root(), "test/wanlab/wanlab"))
	run := j.Start("a1", prefix+"/bin/mpirun", "--allow-run-as-root", "--prefix", prefix, "--bind-to", "none", "-H", "a1,b1", "-n", "2",
		"--mca", "plm_rsh_agent", agent, "--mca", "pml", "ob1", "--mca", "btl", "tcp,self", peer)
	const label = "latency 1048576"
	run.Await(label)
	return figure(j.t, run.Output(), label) / 1e3
}
