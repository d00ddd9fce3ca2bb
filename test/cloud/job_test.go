package cloud

import (
	"errors"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

const contract = `
run: BIN/gemm -n 256
facets:
	- name: campus
		np: 2
	- name: gpus
		cloud: {PLACE}
		require: {gpus: 1, gpu_model: V100, memory: 32GiB, nodes: 4}
`

// pair rents two machines of a type that is placed close.
const pair = `
facets:
	- name: gpus
		cloud: {PLACE}
		require: {cores: 2, memory: 8GiB, nodes: 2}
`

func with(job, settings string) string { return strings.Replace(job, "PLACE", "PLACE, "+settings, 1) }

// words makes the gaps of a table one space wide.
func words(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestPlan(t *testing.T) {
	onEach(t, func(t *testing.T, w *world) {
		plans := func(job string, code int, parts ...string) {
			t.Helper()
			w.job(job)
			output := words(w.gompirun("cloud", "plan", "job.yaml").exits(code))
			for _, part := range parts {
				if !strings.Contains(output, part) {
					t.Errorf("the plan lacks %q", part)
				}
			}
		}
		if w.provider == "ec2" {
			plans(contract, 0, "4 x p3.2xlarge in us-east-1", "$12.24 an hour in all, and $48.96 if they run to the time limit of 4h", "ami-00000002",
				"chosen p3.2xlarge 8 61GiB 1 V100 $3.06", "next p3.8xlarge 32 244GiB 4 V100 $12.24")
			plans(with(contract, "max_price: 3"), 1, "nothing meets max_price: $3.00", "p3.2xlarge, at $3.06")
			plans(pair, 0, "2 x c5.xlarge", "ami-00000004")
			plans(with(pair, "type: m7g.large"), 0, "2 x m7g.large", "ami-00000005")
			w.injecting(func(call string, _ int) fault { return map[string]fault{"GetProducts": denied}[call] })
			plans(contract, 0, "there are no prices", "4 x p3.2xlarge", "price: unknown")
		} else {
			plans(contract, 0, "4 x n1-highmem-8+1xnvidia-tesla-v100 in us-central1-b", "at $2.98 an hour each", "common-cu129-ubuntu-2204-nvidia-580-v20260201",
				"next n1-highmem-8+2xnvidia-tesla-v100")
			plans(strings.NewReplacer("V100", "l4", "32GiB", "16GB").Replace(contract), 0, "4 x g2-standard-4", "ubuntu-accelerator-2404-amd64")
			plans(with(contract, "spot: true, max_price: 1.5"), 0, "spot, at $1.00 an hour each")
			plans(pair, 0, "2 x n2-standard-2", "at $0.10 an hour")
			w.injecting(func(call string, _ int) fault { return map[string]fault{skusPath: denied}[call] })
			plans(contract, 0, "there are no prices", "4 x n1-highmem-8+1x", "price: unknown")
			plans(with(contract, "max_price: 3"), 1, "max_price cannot be kept")
		}
		plans(strings.Replace(contract, "32GiB", "9TiB", 1), 1, "meets memory: 9216GiB among the types with arch: ", "gpu_model: V100, gpus: 1 (the most is")
		w.isClean()
	})
}

func TestGEMMWithACampusFacet(t *testing.T) {
	onEach(t, func(t *testing.T, w *world) {
		w.job(contract)
		output := w.gompirun("-facets", "job.yaml").exits(0, "renting 4 x ", "GFLOP/s")
		if !regexp.MustCompile(`campus .*gpus.*\(direct`).MatchString(output) {
			t.Error("the link is not direct")
		}
		last := output[strings.LastIndexByte(output, '\n'):]
		if !strings.Contains(last, "machine-hours") || !strings.Contains(last, "about $") {
			t.Errorf("the last line is %q", last)
		}
		if made := len(w.allMachines()); made != 4 {
			t.Errorf("%d machines were made", made)
		}
		w.isClean()
	})
}

func TestAKeptCluster(t *testing.T) {
	onEach(t, func(t *testing.T, w *world) {
		w.write("setup.sh", "\ufeffecho \"it's set up\" > mark\r\n")
		w.job("name: Große Übung\n" + with(pair, "setup: setup.sh, ssh_from: 198.19.0.1, port: 7500, time_limit: 90m"))
		w.gompirun("cloud", "up", "job.yaml").exits(0, "is kept until")
		w.checkMachines()
		w.gompirun("cloud", "up", "job.yaml").exits(0, "is kept until")
		w.gompirun("cloud", "list").exits(0, "2 x ", "gompi-gpus-theirs")
		for range 2 {
			w.gompirun("-facets", "job.yaml", "-ppn", "1", "cat", "mark").exits(0, "using the kept cluster", "it's set up\nit's set up")
		}
		if made := len(w.allMachines()); made != 2 || len(w.running()) != 2 {
			t.Fatalf("%d machines were made, and %d run", made, len(w.running()))
		}

		// The key that user data holds vouches for no later login, and neither does any other.
		known, _ := filepath.Glob(filepath.Join(w.dir, "*/.local/state/gompi/cloud/*/known_hosts"))
		text, _ := os.ReadFile(known[0])
		one, other := w.running()[0].public+" ", w.running()[1].public+" "
		if err := os.WriteFile(known[0], []byte(strings.NewReplacer(one, other, other, one).Replace(string(text))), 0o600); err != nil {
			t.Fatal(err)
		}
		w.gompirun("-facets", "job.yaml", "true").exits(1, "Host key verification failed")

		// The tags alone are enough.
		if err := os.RemoveAll(filepath.Dir(filepath.Dir(known[0]))); err != nil {
			t.Fatal(err)
		}
		w.gompirun("cloud", "down", "job.yaml").exits(0, "leaving cluster gompi-gpus-theirs", "machine-hours")
		w.isClean()
	})
}

// checkMachines looks at what TestAKeptCluster has asked for.
func (w *world) checkMachines() {
	m := w.running()[0]
	dial := func(from, port string) error {
		dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(from)}, Timeout: patience}
		conn, err := dialer.Dial("tcp", m.public+":"+port)
		if err == nil {
			conn.Close()
		}
		return err
	}
	const campus, stranger = "198.19.0.1", "10.0.0.1"
	const idle, barred = syscall.ECONNREFUSED, syscall.EHOSTUNREACH
	for way, want := range map[[2]string]error{{campus, "22"}: nil, {stranger, "22"}: barred, {stranger, "7500"}: idle, {campus, "3389"}: barred, {campus, "7401"}: barred} {
		if err := dial(way[0], way[1]); !errors.Is(err, want) {
			w.t.Errorf("from %s to port %s: %v, not %v", way[0], way[1], err, want)
		}
	}
	if strings.Contains(m.boot, secret) || strings.Contains(m.boot, "set up") {
		w.t.Errorf("the user data holds too much:\n%s", m.boot)
	}
	switch api := w.api.(type) {
	case *ec2:
		api.mu.Lock()
		defer api.mu.Unlock()
		asked, _ := url.QueryUnescape(api.launches[0].Encode())
		if strings.Contains(asked, "IamInstanceProfile") || !strings.Contains(asked, "Placement.GroupName=gompi-") || !strings.Contains(asked, "ResourceType=volume") {
			w.t.Errorf("it asked for %s", asked)
		}
	case *gcp:
		api.mu.Lock()
		defer api.mu.Unlock()
		asked := convert[instance](api.held["instances/"+m.id])
		ends, _ := time.Parse(time.RFC3339, asked.Scheduling.TerminationTime)
		limited := asked.Scheduling.InstanceTerminationAction == "DELETE" && time.Until(ends) > time.Hour && time.Until(ends) <= 90*time.Minute
		if !limited || asked.ServiceAccounts != nil || asked.ResourcePolicies == nil || !asked.Disks[0].AutoDelete {
			w.t.Errorf("it asked for %+v", asked)
		}
	}
}

func TestNoCredentialReachesARank(t *testing.T) {
	w := newWorld(t, "gcp") // which has the variables of both
	const job = "facets: [{name: campus, env: ['*']}, {name: far, np: 1, cloud: {PLACE}, env: ['AWS_*', 'GOOGLE_*']}]"
	w.job(job)
	key := strings.Repeat("5e", 32)
	w.env = append(w.env, "GOMPI_KEY="+key)
	// The output of every gompirun is searched for credentials.
	w.gompirun("-facets", "job.yaml", "sh", "-c", `env; tr '\0' '\n' </proc/$PPID/environ`).exits(0, "GOMPI_FACET=campus", "GOMPI_FACET=far", "AWS_ENDPOINT_URL=")
	if strings.Contains(w.allMachines()[0].boot, key) {
		t.Error("the user data holds the job's key")
	}
	w.gompirun("-facets", "job.yaml", "-x", "AWS_SECRET_ACCESS_KEY", "true").exits(1, "AWS_SECRET_ACCESS_KEY can rent machines")
	w.isClean()
}

func TestShortagesLeadToTheNextZoneAndType(t *testing.T) {
	onEach(t, func(t *testing.T, w *world) {
		w.job(strings.Replace(contract, "nodes: 4", "nodes: 2", 1))
		// Google makes machines one by one, so its first attempt is left half made.
		faults := map[string][]fault{"ec2": {noCapacity, noQuota, throttled}, "gcp": {none, noCapacity, noQuota, noQuota, throttled}}[w.provider]
		w.injecting(func(call string, nth int) fault {
			if call == w.launchCall && nth <= len(faults) {
				return faults[nth-1]
			}
			return none
		})
		output := w.gompirun("cloud", "up", "job.yaml").exits(0, "no capacity", "over the quota")
		tried := regexp.MustCompile(`renting 2 x (\S+) in (\S+),`).FindAllStringSubmatch(output, -1)
		if len(tried) != 3 || tried[0][1] != tried[1][1] || tried[0][2] == tried[1][2] || tried[1][1] == tried[2][1] || len(w.running()) != 2 {
			t.Errorf("it tried %q, and %d machines run", tried, len(w.running()))
		}
		w.gompirun("cloud", "down", "-all").exits(0)
		w.isClean()
	})
}

func TestAReclaimedFacetIsRentedAgain(t *testing.T) {
	onEach(t, func(t *testing.T, w *world) {
		w.job("facets: [{name: campus}, {name: spot, optional: true, ppn: 1, require: {nodes: 2}, cloud: {PLACE, spot: true, replacements: 2}}]")
		job := w.gompirun("-facets", "job.yaml", "-outage-limit", "10m", filepath.Join(bin, "visitor"))
		for run, takesGateway := range []bool{false, true} {
			job.says(run+1, "campus has met the other")
			// The first replacement cannot be had, and the second can.
			w.injecting(func(call string, _ int) fault {
				if call == w.launchCall && !strings.Contains(job.output(), "renting it again in ") {
					return denied
				}
				return none
			})
			gateway := regexp.MustCompile(`listens at ([\d.]+)`).FindAllStringSubmatch(job.output(), -1)[run][1]
			for _, m := range w.running() {
				if (m.public == gateway) == takesGateway {
					w.reclaim(m)
				}
			}
			job.says(run+1, "campus has lost the other")
		}
		job.says(1, "its replacements are used up")
		w.write("done", "")
		if output := job.exits(0); strings.Count(output, "machine-hours") != 2 || len(w.allMachines()) != 4 {
			t.Errorf("%d machines were made, or a bill is missing", len(w.allMachines()))
		}
		w.isClean()
	})
}
