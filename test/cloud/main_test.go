package cloud

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

// envBin names the folder of the built programs. It is set only inside the sealed namespaces.
const envBin = "CLOUD_TEST_BIN"

var (
	bin = os.Getenv(envBin)
	// lacking is what keeps the tests from running.
	lacking string
)

func TestMain(m *testing.M) {
	var err error
	if bin != "" {
		err = buildNetwork()
	} else if lacking = findLack(); lacking == "" {
		var code int
		if code, err = runSealed(); err == nil {
			os.Exit(code)
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func findLack() string {
	if os.Geteuid() != 0 {
		return "root, to make namespaces"
	}
	for program, debian := range map[string]string{"unshare": "util-linux", "ip": "iproute2", "nft": "nftables", "ssh": "openssh-client", "/usr/sbin/sshd": "openssh-server"} {
		if _, err := exec.LookPath(program); err != nil {
			return program + " (Debian package " + debian + ")"
		}
	}
	return ""
}

// runSealed builds the programs, which may need the network, and then runs the tests without one.
// The end of their process namespace ends whatever they have left running.
func runSealed() (code int, err error) {
	dir, err := os.MkdirTemp("", "gompi-cloud-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	goIn := func(module string, args ...string) string {
		command := exec.Command("go", args...)
		command.Dir, command.Env, command.Stderr = filepath.Join(testkit.Root(), module), append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		out, failure := command.Output()
		err = errors.Join(err, failure)
		return strings.TrimSpace(string(out))
	}
	goIn(".", "build", "-ldflags=-s", "-o", dir, "./cmd/gompirun", "./examples/gemm", "./test/cloud/visitor")
	goIn("cloud", "build", "-ldflags=-s", "-o", dir, "./cmd/gompicloud")
	sdk := goIn("cloud", "list", "-m", "-f", "{{.Dir}}", "google.golang.org/api")
	if err = errors.Join(err, os.Symlink(filepath.Join(sdk, "compute", "v1", "compute-api.json"), filepath.Join(dir, "compute-api.json"))); err != nil {
		return 0, fmt.Errorf("building the programs: %w", err)
	}
	// The tests mostly wait, so more of them can run at once than there are cores.
	sealed := exec.Command("unshare", append([]string{"--net", "--pid", "--fork", "--mount-proc", "--kill-child", "sh", "-c", `"$@"; exit`, "init", os.Args[0], "-test.parallel=4"}, os.Args[1:]...)...)
	sealed.Env, sealed.Stdout, sealed.Stderr = append(os.Environ(), envBin+"="+dir), os.Stdout, os.Stderr
	if err := sealed.Run(); sealed.ProcessState == nil {
		return 0, err
	}
	return sealed.ProcessState.ExitCode(), nil
}

// buildNetwork refuses to go on unless the namespace is as empty as a new one.
func buildNetwork() error {
	addrs, err := net.InterfaceAddrs()
	routes, routeErr := exec.Command("sh", "-c", "ip -4 route show table all && ip -6 route show default").Output()
	if err = errors.Join(err, routeErr); err != nil || len(addrs) > 0 || len(routes) > 0 {
		return errors.Join(fmt.Errorf("these tests run only in a namespace with no route out, and this one has %v %s", addrs, routes), err)
	}
	if out, err := exec.Command("sh", "-e", "testdata/network.sh").CombinedOutput(); err != nil {
		return fmt.Errorf("building the network: %w\n%s", err, out)
	}
	return nil
}
