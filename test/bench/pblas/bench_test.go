//go:build linux

package pblas

// Each iteration times a job and its yardstick back to back. The figures are from the
// best time of each, as the OpenBLAS timer's own is.

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/gompirun/gompi/blas"
	"github.com/gompirun/gompi/test/lab"
	"github.com/gompirun/gompi/test/testkit"
)

const mib = 1 << 20

var (
	gompirun = filepath.Join(testkit.Root(), "bin", "gompirun")
	gemm     = filepath.Join(testkit.Root(), "bin", "gemm")
	openBLAS = filepath.Join(testkit.Root(), "bin", "openblas-timer")
)

type result struct {
	Seconds, GFLOPS float64
	peakBytes       float64 // of the job's largest process
}

func parse(b *testing.B, output string) (r result) {
	if err := json.NewDecoder(strings.NewReader(output[max(0, strings.Index(output, "{")):])).Decode(&r); err != nil {
		b.Fatalf("%v in %s", err, output)
	}
	return r
}

// output runs a command whose processes each have the given number of threads.
func output(b *testing.B, threads int, args ...string) (string, *syscall.Rusage) {
	cmd, stderr := exec.CommandContext(b.Context(), args[0], args[1:]...), &strings.Builder{}
	cmd.Env, cmd.Stderr = append(os.Environ(), fmt.Sprint("GOMAXPROCS=", threads)), stderr
	out, err := cmd.Output()
	if err != nil {
		b.Fatalf("%v: %v\n%s", args, err, stderr)
	}
	return string(out), cmd.ProcessState.SysUsage().(*syscall.Rusage)
}

func run(b *testing.B, threads int, args ...string) result {
	out, usage := output(b, threads, append(args, "-json")...)
	r := parse(b, out)
	r.peakBytes = float64(usage.Maxrss) * 1024
	return r
}

func number(b *testing.B, text string) float64 {
	x, err := strconv.ParseFloat(strings.Fields(text)[0], 64)
	if err != nil {
		b.Fatal(err)
	}
	return x
}

func BenchmarkTwoRanks(b *testing.B) { besideTwoThreads(b, 4096, "-n", "2") }

func BenchmarkTwoFacets(b *testing.B) { besideTwoThreads(b, 8192, "-facets", "2", "-n", "1") }

// besideTwoThreads times two ranks. The yardsticks are at n=4096, where they have reached their speed.
func besideTwoThreads(b *testing.B, n int, launch ...string) {
	var job, threads, peer, peak float64
	for b.Loop() {
		out, _ := output(b, 2, openBLAS, "float64", "2", "4096", "NN", "0")
		peer = max(peer, number(b, out))
		threads = max(threads, run(b, 2, gemm, "-n", "4096").GFLOPS)
		r := run(b, 1, slices.Concat([]string{gompirun}, launch, []string{gemm, "-n", strconv.Itoa(n)})...)
		job, peak = max(job, r.GFLOPS), max(peak, r.peakBytes)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(job, "GFLOP/s")
	b.ReportMetric(job/peer, "×OpenBLAS")
	b.ReportMetric(job/threads, "×two-threads")
	b.ReportMetric(peak/mib, "peak-MiB")
	b.ReportMetric(3*8*float64(n*n)/2/mib, "share-MiB")
}

// BenchmarkUnevenRanks slows one of two ranks by denying it AVX-512.
func BenchmarkUnevenRanks(b *testing.B) {
	if blas.Kernel() != "avx512" {
		b.Skip("needs AVX-512")
	}
	const slowed = "GODEBUG=cpu.avx512f=off"
	uneven := []string{gompirun, "-n", "2", "sh", "-c", `[ $PMI_RANK = 1 ] && export ` + slowed + `; exec "$@"`, "sh", gemm, "-n", "4096"}
	var fast, slow, measured, equal float64
	for b.Loop() {
		fast = max(fast, run(b, 1, gemm, "-n", "4096").GFLOPS)
		slow = max(slow, run(b, 1, "env", slowed, gemm, "-n", "4096").GFLOPS)
		measured = max(measured, run(b, 1, uneven...).GFLOPS)
		equal = max(equal, run(b, 1, append(uneven, "-weights", "equal")...).GFLOPS)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(fast/slow, "fast/slow")
	b.ReportMetric(measured/(fast+slow), "×sum-measured")
	b.ReportMetric(equal/(fast+slow), "×sum-equal")
}

// BenchmarkLab runs n=4096 between two sites behind NATs, at 100 Mbit/s and a 50 ms round trip.
// Half of B must cross in each direction. The yardsticks are those bytes at the rate that
// iperf3 gets both ways at once, and at the link's nominal rate, which leaves no room for
// headers. The link's bytes are a router's count, with all headers.
func BenchmarkLab(b *testing.B) {
	const leastBytes = 4096 * 4096 * 8
	const bitsEachWay = leastBytes / 2 * 8
	l := lab.Up(b, lab.Cone, lab.Cone)
	l.Shape("a", "-delay", "25ms", "-rate", "100")
	l.Env = append(l.Env, "GOMAXPROCS=1") // the sites share this machine's cores
	transferSeconds := bitsEachWay / bothWaysRate(b, l)
	l.StartRelay(gompirun)
	for _, node := range []string{"a1", "b1"} {
		l.WriteFile(node, "job.yaml", fmt.Sprintf(
			"relay: %s\nrun: [%q, -n, 4096, -json]\nfacets: [{name: campus, np: 1}, {name: cloud, np: 1}]\n", l.Relay(), gemm))
	}
	linkBytes := func() float64 {
		const counters = "/sys/class/net/wan/statistics/"
		return number(b, l.Run("ra", "cat", counters+"rx_bytes")) + number(b, l.Run("ra", "cat", counters+"tx_bytes"))
	}
	seconds, bytes := math.Inf(1), 0.0
	for b.Loop() {
		before := linkBytes()
		cloud := l.Start("b1", gompirun, "-facets", "job.yaml", "-facet", "cloud")
		out := l.Run("a1", gompirun, "-facets", "job.yaml", "-facet", "campus")
		cloud.Succeed()
		b.Log(out)
		seconds, bytes = min(seconds, parse(b, out).Seconds), max(bytes, linkBytes()-before)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(seconds, "s")
	b.ReportMetric(seconds/transferSeconds, "×iperf3")
	b.ReportMetric(seconds/(bitsEachWay/100e6), "×nominal")
	b.ReportMetric(bytes/leastBytes, "×least-bytes")
}

// bothWaysRate returns the bits per second in each direction of site a's uplink.
func bothWaysRate(b *testing.B, l *lab.Lab) float64 {
	iperf3 := testkit.NeedProgram(b, "iperf3", "iperf3")
	l.Start("pub", iperf3, "--server", "--one-off", "--forceflush").Await("listening")
	type sum struct {
		Rate float64 `json:"bits_per_second"`
	}
	var report struct {
		End struct {
			Up   sum `json:"sum_received"`
			Down sum `json:"sum_received_bidir_reverse"`
		}
	}
	out := l.Run("a1", iperf3, "--client", "pub", "--bidir", "--congestion", "bbr", "--time", "6", "--json")
	if err := json.Unmarshal([]byte(out), &report); err != nil {
		b.Fatal(err)
	}
	return (report.End.Up.Rate + report.End.Down.Rate) / 2
}
