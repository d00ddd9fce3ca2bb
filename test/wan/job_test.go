package wan

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/gompirun/gompi/test/lab"
	"github.com/gompirun/gompi/test/testkit"
)

// bin holds the programs that the tests share. Any user can run them.
var bin string

var prebuilt = flag.String("programs", "", "a folder with gompirun, probe and gemm to use, such as another release's")

func TestMain(m *testing.M) {
	// Labs mostly wait on their wires, so more can run at once than there are cores.
	if err := flag.Set("test.parallel", "6"); err != nil {
		panic(err)
	}
	var err error
	if bin, err = os.MkdirTemp("", "gompi-wan"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(bin)
	m.Run()
}

var build = sync.OnceValue(func() error {
	if *prebuilt != "" {
		bin = *prebuilt
		return nil
	}
	cmd := exec.Command("go", "build", "-o", bin+"/", "./cmd/gompirun", "./examples/gemm", "./test/wan/probe")
	cmd.Dir, cmd.Env = testkit.Root(), append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return os.Chmod(bin, 0o755)
})

func program(name string) string { return filepath.Join(bin, name) }

var siteNames = []string{"a", "b", "c"}

// A job has one facet at each site of a lab, named after the site, with a 50 ms round trip from site a.
type job struct {
	*lab.Lab
	t      testing.TB
	sites  []string
	relay  *lab.Process
	top    string            // lines of the job file
	facet  map[string]string // more keys of each facet, such as ", np: 4"
	prefix []string          // what gompirun runs under
}

// newJob takes the flags that shape site a's uplink beside its delay.
func newJob(t testing.TB, kinds []string, shape ...string) *job {
	t.Helper()
	j := &job{Lab: lab.Up(t, kinds...), t: t, sites: siteNames[:len(kinds)], facet: map[string]string{}}
	if err := build(); err != nil {
		t.Fatal(err)
	}
	j.Shape("a", append([]string{"-delay", "25ms"}, shape...)...)
	j.relay = j.StartRelay(program("gompirun"))
	j.top = "relay: " + j.Relay() + "\n"
	return j
}

func (j *job) gompirun(site string, args ...string) *lab.Process {
	j.t.Helper()
	file := "name: wan\n" + j.top + "facets:\n"
	for _, name := range j.sites {
		file += fmt.Sprintf("  - {name: %s%s}\n", name, j.facet[name])
	}
	j.WriteFile(site+"1", "job.yaml", file)
	return j.Start(site+"1", append(append(append([]string{}, j.prefix...), program("gompirun")), args...)...)
}

// start runs every site's gompirun; args end with the program and its arguments.
func (j *job) start(args ...string) []*lab.Process {
	j.t.Helper()
	var running []*lab.Process
	for _, site := range j.sites {
		running = append(running, j.gompirun(site, append([]string{"-facets", "job.yaml", "-facet", site}, args...)...))
	}
	return running
}

// stream starts a checksummed stream in both directions, and waits until it flows.
func (j *job) stream(args ...string) []*lab.Process {
	j.t.Helper()
	running := j.start(append([]string{program("probe"), "stream", "-both"}, args...)...)
	for _, p := range running {
		p.Await("got")
	}
	return running
}

// finish ends a stream, which must have arrived whole.
func (j *job) finish(running []*lab.Process) string {
	j.t.Helper()
	for _, site := range j.sites {
		j.WriteFile(site+"1", "stop", "")
	}
	output := succeed(running)
	if strings.Count(output, "goodput") != 2 {
		j.t.Fatal("the streams did not reach their ends")
	}
	return output
}

func succeed(running []*lab.Process) (output string) {
	for _, p := range running {
		output += p.Succeed()
	}
	return output
}

// figure returns the number that follows the last occurrence of label.
func figure(t testing.TB, output, label string) float64 {
	t.Helper()
	matches := regexp.MustCompile(regexp.QuoteMeta(label)+`\s*([0-9.]+)`).FindAllStringSubmatch(output, -1)
	if matches == nil {
		t.Fatalf("no %q in:\n%s", label, output)
	}
	value, err := strconv.ParseFloat(matches[len(matches)-1][1], 64)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func contains(t testing.TB, output string, wanted ...string) {
	t.Helper()
	for _, text := range wanted {
		if !strings.Contains(output, text) {
			t.Errorf("no %q in:\n%s", text, output)
		}
	}
}

// gatewayPid finds, among the children of a site's gompirun, the one with a UDP socket.
func (j *job) gatewayPid(site string) int {
	j.t.Helper()
	return int(figure(j.t, j.Run(site+"1", "ss", "-uanp"), "pid="))
}

func fullOnly(t *testing.T) {
	if !testkit.Full() {
		t.Skip("part of make test-full")
	}
}
