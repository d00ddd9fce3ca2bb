// Package lab drives test/wanlab from Go tests: a small internet in network
// namespaces, with a public host "pub" and sites "a", "b" and "c" of two hosts
// each ("a1", "a2", ...). Labs have unique names, so tests may run in parallel.
//
//	l := lab.Up(t, lab.Cone, lab.Symmetric)
//	l.Shape("a", "-delay", "25ms", "-rate", "200")
//	l.StartRelay(gompirun)
//	job := "relay: " + l.Relay() + "\n..."
//	l.WriteFile("a1", "job.yaml", job)
//	site := l.Start("a1", gompirun, "-facets", "job.yaml", "-facet", "campus")
//	output := site.Succeed()
package lab

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

// What stands between a site and the internet. Sites behind NAT share 10.0.0.0/24.
const (
	Open      = "open"
	Cone      = "cone"
	Leaky     = "leaky"
	Symmetric = "symmetric"
	NoUDP     = "noudp"
)

// Lab is one running lab. It is taken down, with all its processes, when the test ends.
type Lab struct {
	// Env is added to every command's environment. It starts with a GOMPI_KEY.
	Env []string

	t     testing.TB
	name  string
	state string
}

var (
	labs atomic.Int32
	// The first shaping builds the delay line, which must not be run half written.
	shaping sync.Mutex
)

// Up builds a lab with a site of each kind: two or three.
func Up(t testing.TB, kinds ...string) *Lab {
	t.Helper()
	testkit.NeedRoot(t)
	testkit.NeedProgram(t, "ip", "iproute2")
	testkit.NeedProgram(t, "nft", "nftables")
	testkit.NeedProgram(t, "conntrack", "conntrack")
	key := make([]byte, 32)
	rand.Read(key)
	l := &Lab{Env: []string{"GOMPI_KEY=" + hex.EncodeToString(key)}, t: t, name: fmt.Sprintf("t%d_%d", os.Getpid(), labs.Add(1))}
	l.state = filepath.Join(stateRoot, l.name)
	t.Cleanup(func() { l.Do("down") })
	l.Do(append([]string{"up"}, kinds...)...)
	return l
}

const stateRoot = "/run/wanlab"

func (l *Lab) wanlab(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(testkit.Root(), "test", "wanlab", "wanlab"), args...)
	cmd.Env = append(os.Environ(), "WANLAB="+l.name, "WANLAB_DIR="+stateRoot)
	return cmd
}

// Do runs a wanlab command, such as "cut", "heal", "flush" or "rebind" with a site, and returns its output.
func (l *Lab) Do(args ...string) string {
	l.t.Helper()
	out, err := l.wanlab(context.Background(), args...).CombinedOutput()
	if err != nil {
		l.t.Fatalf("wanlab %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

// Shape impairs a site's uplink in both directions, with flags such as "-delay", "25ms", "-rate", "200", "-loss", "1".
func (l *Lab) Shape(site string, flags ...string) {
	l.t.Helper()
	shaping.Lock()
	defer shaping.Unlock()
	l.Do(append([]string{"shape", site}, flags...)...)
}

// Addr returns a node's IP address.
func (l *Lab) Addr(node string) string {
	l.t.Helper()
	return l.Do("addr", node)
}

// Dir returns where the test can see a node's own /srv, which is the working directory of its commands.
func (l *Lab) Dir(node string) string {
	l.t.Helper()
	dir := filepath.Join(l.state, "srv-"+node)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		l.t.Fatal(err)
	}
	return dir
}

// WriteFile puts a file in a node's /srv.
func (l *Lab) WriteFile(node, name, content string) {
	l.t.Helper()
	if err := os.WriteFile(filepath.Join(l.Dir(node), name), []byte(content), 0o644); err != nil {
		l.t.Fatal(err)
	}
}

// Command returns a command that runs on a node, in its /srv. The process is the program itself, so signals reach it.
func (l *Lab) Command(node string, args ...string) *exec.Cmd {
	cmd := l.wanlab(l.t.Context(), append([]string{"exec", node, "env", "-C", "/srv"}, args...)...)
	cmd.Env = append(cmd.Env, l.Env...)
	return cmd
}

// Run runs a command on a node, and returns its output. The test fails if the command does.
func (l *Lab) Run(node string, args ...string) string {
	l.t.Helper()
	return l.Start(node, args...).Succeed()
}

// Relay returns the host:port of the relay that StartRelay starts.
func (l *Lab) Relay() string { return net.JoinHostPort(l.Addr("pub"), "7400") }

// StartRelay runs gompirun's relay on pub, and waits until it listens.
func (l *Lab) StartRelay(gompirun string) *Process {
	l.t.Helper()
	relay := l.Start("pub", gompirun, "relay", "-listen", ":7400")
	relay.Await("listening")
	return relay
}
