package wan

import (
	"crypto/rand"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/gompirun/gompi/test/lab"
)

// shrinkUDPBuffers leaves a process what it would get under Linux's default
// rmem_max and wmem_max, which a network namespace cannot lower for itself.
func shrinkUDPBuffers(t *testing.T, pid int) {
	t.Helper()
	process, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer unix.Close(process)
	entries, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	shrunk := 0
	for _, entry := range entries {
		number, _ := strconv.Atoi(entry.Name())
		fd, err := unix.PidfdGetfd(process, number, 0)
		if err != nil {
			continue
		}
		const request = 208 << 10 / 2 // the kernel doubles it
		if kind, _ := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_TYPE); kind == unix.SOCK_DGRAM &&
			unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUF, request) == nil &&
			unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_SNDBUF, request) == nil {
			shrunk++
		}
		unix.Close(fd)
	}
	if shrunk == 0 {
		t.Fatal("the gateway has no UDP socket")
	}
}

func TestAnOrdinaryUserWithSmallBuffersAndMTU(t *testing.T) {
	fullOnly(t)
	t.Parallel()
	for _, setup := range []string{"cone auto", "cone quic", "symmetric quic"} {
		t.Run(setup, func(t *testing.T) {
			t.Parallel()
			kind, lanes, _ := strings.Cut(setup, " ")
			j := newJob(t, []string{kind, kind}, slowly...)
			j.Do("mtu", "a", "1280")
			j.top += "lanes: " + lanes + "\n"
			j.prefix = []string{"setpriv", "--reuid", "65534", "--regid", "65534", "--clear-groups"}
			running := j.stream()
			for _, site := range j.sites {
				shrinkUDPBuffers(t, j.gatewayPid(site))
			}
			awaitProgress(t, running)
			t.Logf("goodput %v Mbit/s", figure(t, j.finish(running), "goodput"))
		})
	}
}

func TestBadInputLeavesAJobAlone(t *testing.T) {
	t.Parallel()
	j := newJob(t, []string{lab.Open, lab.Symmetric, lab.Symmetric}, slowly...)
	j.sites = j.sites[:2]
	j.facet["a"] = ", listen: 'a1:7401'"
	running := j.stream()

	junk := make([]byte, 1<<20)
	rand.Read(junk)
	j.WriteFile("c1", "junk", string(junk))
	j.WriteFile("c1", "oversized", "\x01gompi-relays\x16\x03\x01\xff\xff"+string(junk[:1<<16]))
	j.Run("c1", "bash", "-c", `for to in {tcp,udp}/{pub/7400,a1/7401}; do for skip in {0..9}; do
		dd if=junk bs=1200 skip=${skip}0 count=50 >/dev/$to; dd if=oversized bs=1200 >/dev/$to
	done; done 2>/dev/null; true`)

	j.Env = []string{"GOMPI_KEY=" + strings.Repeat("5a", 32)}
	expectFailure(t, j.gompirun("c", "-facets", "job.yaml", "-facet", "b", program("probe"), "stream"), "different job key")

	awaitProgress(t, running)
	j.finish(running)
	j.relay.Signal(unix.SIGTERM)
	contains(t, j.relay.Succeed(), "stopped after")
}
