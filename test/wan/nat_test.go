package wan

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio"
	"gonum.org/v1/gonum/mat"

	"github.com/gompirun/gompi/test/lab"
	"github.com/gompirun/gompi/test/testkit"
)

// multiply runs gemm on files that only site a has, checks the product, and returns all sites' output.
func (j *job) multiply() string {
	j.t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	matrix := func(name string, rows, columns int) *mat.Dense {
		m := mat.NewDense(rows, columns, nil)
		m.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, m)
		var file strings.Builder
		if err := npyio.Write(&file, m); err != nil {
			j.t.Fatal(err)
		}
		j.WriteFile("a1", name, file.String())
		return m
	}
	var want, got mat.Dense
	want.Mul(matrix("A.npy", 400, 277), matrix("B.npy", 277, 501))
	output := succeed(j.start(program("gemm"), "-a", "A.npy", "-b", "B.npy", "-o", "C.npy"))
	file, err := os.Open(filepath.Join(j.Dir("a1"), "C.npy"))
	if err != nil {
		j.t.Fatal(err)
	}
	defer file.Close()
	if err := npyio.Read(file, &got); err != nil || !mat.EqualApprox(&got, &want, 1e-10) {
		j.t.Fatalf("the product is wrong (%v)", err)
	}
	return output
}

func expectDirect(t *testing.T, output string) {
	t.Helper()
	if !strings.Contains(output, "direct") || strings.Contains(output, "relayed") {
		t.Errorf("the path is not direct:\n%s", output)
	}
}

func TestEveryPairOfNATs(t *testing.T) {
	t.Parallel()
	kinds := []string{lab.Open, lab.Cone, lab.Leaky, lab.Symmetric, lab.NoUDP}
	sample := []string{"open-symmetric", "leaky-leaky", "symmetric-noudp"}
	for i, a := range kinds {
		for _, b := range kinds[i:] {
			name := a + "-" + b
			if !testkit.Full() && !slices.Contains(sample, name) {
				continue
			}
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				output := newJob(t, []string{a, b}).multiply()
				if a == lab.Open || b == lab.Cone || b == lab.Leaky {
					expectDirect(t, output)
				}
			})
		}
	}
}

func TestThreeSites(t *testing.T) {
	t.Parallel()
	newJob(t, []string{lab.Cone, lab.Symmetric, lab.NoUDP}).multiply()
}

func TestQUICAlone(t *testing.T) {
	fullOnly(t)
	t.Parallel()
	for kind, path := range map[string]string{lab.Leaky: "direct QUIC", lab.Symmetric: "relayed QUIC"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			j := newJob(t, []string{kind, kind})
			j.top += "lanes: quic\n"
			contains(t, j.multiply(), path)
		})
	}
}

func TestAutoLeavesAThrottledPath(t *testing.T) {
	fullOnly(t)
	t.Parallel()
	for throttled, path := range map[string]string{"tcp": "and direct QUIC", "{ tcp, udp }": "MB sent through the relay"} {
		t.Run(throttled, func(t *testing.T) {
			t.Parallel()
			j := newJob(t, []string{lab.Open, lab.Open}, slowly...)
			j.Run("ra", "nft", "add table ip throttle; add chain ip throttle forward { type filter hook forward priority 0; }; "+
				"add rule ip throttle forward ip daddr "+j.Addr("b1")+" meta l4proto "+throttled+" limit rate over 100 kbytes/second drop")
			running := j.start(program("probe"), "stream")
			running[1].Await("got")
			awaitProgress(t, running[1:])
			j.WriteFile("a1", "stop", "")
			contains(t, succeed(running), path)
		})
	}
}

func TestListenWithoutARelay(t *testing.T) {
	fullOnly(t)
	t.Parallel()
	j := newJob(t, []string{lab.Symmetric, lab.Open})
	j.top, j.facet["b"] = "", ", listen: 'b1:7401'"
	expectDirect(t, j.multiply())
}

func TestAnOutsideSTUNServer(t *testing.T) {
	fullOnly(t)
	t.Parallel()
	turnserver := testkit.NeedProgram(t, "turnserver", "coturn")
	j := newJob(t, []string{lab.Leaky, lab.Cone})
	// Only coturn can tell the sites their addresses.
	j.Run("pub", "nft", "add table ip relay; add chain ip relay input { type filter hook input priority 0; }; add rule ip relay input udp dport 7400 drop")
	j.Start("pub", turnserver, "-n", "--stun-only", "--no-cli", "--no-tls", "--no-dtls", "--listening-ip", j.Addr("pub"),
		"--log-file", "stdout", "--pidfile", "/srv/pid", "--db", "/srv/db")
	j.Run("pub", "sh", "-c", "until ss -uln | grep -q :3478; do sleep 0.1; done")
	j.top += "stun: ['pub:3478']\nlanes: quic\n"
	expectDirect(t, j.multiply())
}

func TestIPv6(t *testing.T) {
	fullOnly(t)
	t.Parallel()
	for name, relay := range map[string]string{"relay on IPv6": "[2001:db8::10]:7400", "relay on IPv4": "pub:7400"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// Over IPv4, these sites could meet only through the relay.
			j := newJob(t, []string{lab.Symmetric, lab.Symmetric})
			j.Do("ipv6")
			j.top = "relay: '" + relay + "'\n"
			expectDirect(t, j.multiply())
		})
	}
}

func TestCheck(t *testing.T) {
	t.Parallel()
	j := newJob(t, []string{lab.Cone, lab.Symmetric}, "-rate", "50")
	j.top += "max_rate: 20Mbit/s\n"
	check := func(site string, flags ...string) *lab.Process {
		return j.gompirun(site, append([]string{"check", "job.yaml", "-facet", site, "-time", "2s"}, flags...)...)
	}
	alone := check("a", "-wait", "1s")
	if code := alone.Wait(); code != 1 {
		t.Errorf("a check that met nobody exited with %d", code)
	}
	contains(t, alone.Output(), "has not come to the relay", "remedy: run `gompirun check`")

	a, b := check("a"), check("b")
	b.Succeed()
	contains(t, a.Succeed(), "cone NAT", "symmetric NAT", "relayed TCP", j.Addr("rb"), "no answer", "`listen`")
	if rate := figure(t, a.Output(), " ms "); rate < 1 || rate > 24 {
		t.Errorf("a link capped at 20 Mbit/s carried %v", rate)
	}
}
