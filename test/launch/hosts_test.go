package launch

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

func TestHostsAsFound(t *testing.T) {
	u := newUser(t).with("GOMPI_CACHE=", "XDG_CACHE_HOME=")
	ssh := u.write("ssh", `#!/bin/sh
echo "$*" >>calls
case "$*" in *RemoteCommand=none*) ;; *) echo "Cannot execute command-line and remote command." >&2; exit 255 ;; esac
echo gompi-host Plan9 mips; echo gompi-agent 0
HOME=/dev/null/home TMPDIR=$PWD exec sh`)
	u.write("hosts", "one port=2222 slots=1\n")
	u.gompirun("-ssh", ssh, "-f", "hosts", "--mca", "plm_rsh_args", "-4", "printenv", "GOMPI_CACHE").prints(fmt.Sprint(u.dir, "/gompi-cache-", os.Geteuid()))
	if got := u.read("calls"); !strings.HasSuffix(got, " -4 -p 2222 -T one sh\n") {
		t.Errorf("ssh was given %q", got)
	}
	u.gompirun("-ssh", "false", "-H", "LocalHost.,127.0.1.1,"+strings.ToUpper(here(1)[0]), rank, "sum").prints(sums(here(3)...)...)
	u.gompirun("-ssh", "false", "-launcher", "fork", "-H", "one,two", rank, "sum").prints(sums("one", "two")...)
}

func TestANoexecHomeAndThisHostsOtherName(t *testing.T) {
	testkit.NeedRoot(t)
	u := pretendHosts(t).with("GOMPI_CACHE=")
	u.write("etc-hosts", "127.0.0.1 localhost alias.example alias\n")
	u.install("one", "sh", "TMPDIR=$PWD exec /bin/sh")
	u.prefix = []string{"unshare", "-m", "sh", "-ec", `mkdir .cache; mount -t tmpfs -o noexec none .cache; mount --bind etc-hosts /etc/hosts; exec "$@"`, "sh"}
	u.gompirun("-H", "one,alias", "/bin/sh", "-c", "echo $HOST ${GOMPI_CACHE##*/} ran").prints("one gompi-cache-0 ran", "ran")
}

func TestHostsThatShareAHomeKeepOneAgent(t *testing.T) {
	needLinux(t)
	hosts := strings.Split("a b c d e f g h i j k l", " ")
	if testkit.Full() {
		for len(hosts) < 200 {
			hosts = append(hosts, fmt.Sprint("host", len(hosts)))
		}
	}
	u := pretendHosts(t)
	for _, host := range hosts {
		u.install(host, "head", `echo >>copies; exec /usr/bin/head "$@"`)
	}
	// Its server turns every first login away, as one that has too many at once does.
	u.write("busy", `#!/bin/sh
mkdir "seen-$1" 2>/dev/null && { echo "kex_exchange_identification: Connection closed by remote host" >&2; exit 255; }
exec ./remote "$@"`)
	j := u.gompirun("-ssh", "./busy", "-H", strings.Join(hosts, ","), "sh", "-c", "readlink /proc/$PPID/exe").exits(0)
	agents, _ := filepath.Glob(filepath.Join(u.dir, "cache", "*", "*"))
	if len(agents) != 1 {
		t.Fatalf("the cache holds %q", agents)
	}
	if copies := len(u.read("copies")); copies < 1 || copies > 8 {
		t.Errorf("the agent was copied %d times", copies)
	}
	j.prints(slices.Repeat(agents, len(hosts))...)
}

// The commands of these schedulers are mocks.
func TestLSFAndGridEngine(t *testing.T) {
	u := pretendHosts(t)
	u.install("here", "blaunch", `HOST=lsf-$1 exec "$2"`)
	u.install("here", "qrsh", `[ "$1 $2" = "-inherit -V" ] && HOST=sge-$3 exec "$4"`)
	u = u.with("GOMPI_SSH=", "PATH="+filepath.Join(u.dir, "bin/here")+":"+os.Getenv("PATH"), "HOST=here")
	u.with("LSB_JOBID=1", "LSB_MCPU_HOSTS=localhost 1 two 2").gompirun("printenv", "HOST").prints("here", "lsf-two", "lsf-two")
	u.with("LSB_JOBID=1", "LSB_MCPU_HOSTS=localhost 1").gompirun("-n", "2", "printenv", "HOST").prints("here", "here")
	u.with("PE_HOSTFILE="+u.write("pe", "one 2 all.q@one UNDEFINED\ntwo 1 all.q@two UNDEFINED\n")).gompirun("printenv", "HOST").
		prints("sge-one", "sge-one", "sge-two")
}

func TestInitWaitsOutASidecar(t *testing.T) {
	sidecar, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	u := newUser(t).with("GOMPI_COORDINATOR="+sidecar.Addr().String(), "GOMPI_SIZE=2", "GOMPI_SECRET=0123456789abcdef")
	early := u.with("JOB_COMPLETION_INDEX=1").start(rank, "sum")
	go func() { <-early.done; sidecar.Close() }()
	for range 2 {
		if conn, err := sidecar.Accept(); err == nil {
			conn.Close()
		}
	}
	sidecar.Close()
	first := u.with("JOB_COMPLETION_INDEX=0").start(rank, "sum")
	early.prints(sums(here(2)...)[1])
	first.exits(0)
}
