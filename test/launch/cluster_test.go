package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/gompirun/gompi/test/lab"
	"github.com/gompirun/gompi/test/testkit"
)

// at returns the user, logged in on a node of the lab. Files under /srv are that node's alone.
func (u user) at(l *lab.Lab, node string) user {
	enter := l.Command(node)
	u.prefix = enter.Args
	for _, setting := range enter.Env {
		if strings.HasPrefix(setting, "WANLAB") {
			u = u.with(setting)
		}
	}
	return u
}

// withSSHD runs an sshd on each node, and gives the user a configuration that reaches them.
func withSSHD(t testing.TB, l *lab.Lab, nodes ...string) (login func(testing.TB, string) user) {
	sshd := testkit.NeedProgram(t, "sshd", "openssh-server")
	owner := newUser(t)
	dir, cache := owner.dir, t.TempDir()
	owner.start("sh", "-ec", "mkdir -p /run/sshd; ssh-keygen -q -t ed25519 -N '' -f key").exits(0)
	server := owner.write("sshd_config", fmt.Sprintf(
		"HostKey %[1]s/key\nAuthorizedKeysFile %[1]s/key.pub\nStrictModes no\nUsePAM no\nPidFile none\nPermitUserRC no\nSetEnv HOME=/srv\nAcceptEnv GORACE\n", dir))
	owner.write("known_hosts", "* "+owner.read("key.pub"))
	client := owner.write("ssh_config", fmt.Sprintf(
		"IdentityFile %[1]s/key\nIdentitiesOnly yes\nIdentityAgent none\nUserKnownHostsFile %[1]s/known_hosts\nBatchMode yes\nSendEnv GORACE\nRequestTTY force\n"+
			"KexAlgorithms curve25519-sha256\n", dir)) // the default exchange is slow
	for _, node := range nodes {
		l.Start(node, sshd, "-D", "-e", "-f", server).Await("listening")
	}
	return func(t testing.TB, node string) user {
		u := newUser(t)
		if err := os.Symlink(cache, filepath.Join(u.dir, "cache")); err != nil { // so that the agent is copied once
			t.Fatal(err)
		}
		return u.at(l, node).with("GOMPI_SSH=ssh -F " + client)
	}
}

func TestOverSSH(t *testing.T) {
	t.Parallel()
	l := lab.Up(t, lab.Open, lab.Open)
	login := withSSHD(t, l, "a1", "a2", "b1", "b2")
	for _, node := range []string{"a1", "a2"} {
		l.Run(node, "sh", "-ec", "ip link add docker0 type bridge; ip addr add 172.17.0.1/16 dev docker0; ip link set docker0 up")
	}
	l.Run("pub", "cp", rank, "/srv/app") // which no other host has

	t.Run("ships the program", func(t *testing.T) {
		login(t, "pub").gompirun("-H", "a1:2,a2:1", "./app", "sum").prints(sums("a1", "a1", "a2")...)
	})
	t.Run("overrides the RemoteCommand of a quiet ssh", func(t *testing.T) {
		u := login(t, "pub")
		client := u.write("config", u.start("sh", "-c", `cat "${GOMPI_SSH#ssh -F }"`).exits(0).stdout.String()+"RemoteCommand exit 9\nLogLevel QUIET\n")
		u.gompirun("-ssh", "ssh -F "+client, "-H", "a1", "hostname").prints("a1")
	})
	t.Run("refuses one that does not fit", func(t *testing.T) {
		u := login(t, "pub")
		l.Run("pub", "cp", u.writeForeignProgram(), "/srv/foreign")
		u.gompirun("-H", "a1", "./foreign").exits(126, "host a1: ./foreign is built for linux/sparcv9")
	})
	t.Run("text stays text", func(t *testing.T) {
		text := `a  b 'c' "d" $HOME $(id) \n ; * ! é` + "\xff"
		u := login(t, "pub").with("PASSED="+text, "SECRET=mine")
		u.stdin = strings.NewReader("typed")
		u.gompirun("-H", "a1", "-x", "PASSED", "-x", "SET="+text, "sh", "-c", `printf '%s\n' "$0" "[$1]" "$PASSED" "$SET" "[$SECRET]"; cat`, text, "").
			prints(text, "[]", text, text, "[]", "typed")
	})
	t.Run("all facets from one command", func(t *testing.T) {
		l.WriteFile("pub", "job.yaml", "run: ./app sum\nport_range: 7000-7020\nfacets:\n"+
			"- {name: campus, hosts: [a1, a2], net: 198.19.1.0/24}\n- {name: cloud, hosts: [b1:2], gateway: b2}\n")
		login(t, "pub").gompirun("-facets", "job.yaml", "-one-world").prints(sums("a1", "a2", "b1", "b1")...).await("link campus to cloud")
	})

	// Each ending must leave no process, which newUser checks, and no shared memory.
	for name, end := range map[string]func(u user, j *job, lastRank int){
		"a rank is killed": func(_ user, j *job, lastRank int) {
			_ = syscall.Kill(lastRank, syscall.SIGKILL)
			j.exits(137, "rank 2 on b1 killed by signal 9")
		},
		"Ctrl-C":             func(_ user, j *job, _ int) { j.signal(syscall.SIGINT); j.exits(130) },
		"gompirun is killed": func(_ user, j *job, _ int) { _ = j.command.Process.Kill() },
		"ssh is killed": func(u user, j *job, _ int) {
			for pid, command := range u.processes() {
				if strings.HasPrefix(command, "ssh ") && strings.Contains(command, " b1 ") {
					_ = syscall.Kill(pid, syscall.SIGKILL)
				}
			}
			j.exits(1, "lost the connection to host b1")
		},
		"the network is cut": func(u user, j *job, _ int) {
			l.Do("cut", "b")
			defer l.Do("heal", "b")
			j.exits(1, "host b1: it stopped answering")
			u.wantNoProcesses()
		},
	} {
		t.Run(name, func(t *testing.T) {
			u, hostTimeout := login(t, "pub"), "10m"
			if name == "the network is cut" {
				hostTimeout = "6s"
			}
			j := u.gompirun("-host-timeout", hostTimeout, "-H", "a1:2,b1:1", "./app", "hang")
			end(u, j, j.ready(0, 1, 2))
			if u.wantNoProcesses(); l.Run("a1", "ls", "/dev/shm") != "" {
				t.Error("a file is left in /dev/shm")
			}
		})
	}
}

// Two facets that lose only each other must not both stay in the job.
func TestTheFirstFacetSettlesAPartition(t *testing.T) {
	t.Parallel()
	l := lab.Up(t, lab.Open, lab.Open, lab.Open)
	u := newUser(t).with(l.Env...)
	text := "outage_limit: 5s\nfacets:\n"
	for _, node := range []string{"a1", "b1", "c1"} {
		text += fmt.Sprintf("- {name: %s, listen: '%s:7401'}\n", node, l.Addr(node))
	}
	path := u.write("job.yaml", text)
	var jobs []*job
	for _, node := range []string{"a1", "b1", "c1"} {
		jobs = append(jobs, u.at(l, node).gompirun("-facets", path, "-facet", node, rank, "survive"))
	}
	for i, j := range jobs {
		j.ready(i)
	}
	l.Run("rb", "ip", "route", "add", "blackhole", l.Addr("c1"))
	jobs[0].exits(0, "survivors=2")
	<-jobs[1].done
	<-jobs[2].done
	stayed, left := jobs[1], jobs[2]
	if stayed.command.ProcessState.ExitCode() != 0 {
		stayed, left = left, stayed
	}
	stayed.exits(0, "survivors=2")
	left.exits(1, "the job goes on without facet")
}

func TestUnderHydra(t *testing.T) {
	hydra := testkit.NeedProgram(t, "mpiexec.hydra", "mpich")
	u := newUser(t).at(lab.Up(t, lab.Open, lab.Open), "a1")
	u.start(hydra, "-n", "4", rank, "sum").prints(sums("a1", "a1", "a1", "a1")...)
	u.start(hydra, "-n", "3", rank, "abort").exits(7)
}

func TestWithKubernetesVariables(t *testing.T) {
	l := lab.Up(t, lab.Open, lab.Open)
	u := newUser(t).with("GOMPI_COORDINATOR=a1:7300", "GOMPI_SIZE=3", "GOMPI_SECRET=0123456789abcdef")
	nodes := []string{"a1", "a2", "b1"}
	pod := func(u user, index int, scene string) *job {
		return u.at(l, nodes[index]).with("JOB_COMPLETION_INDEX="+strconv.Itoa(index)).start(rank, scene)
	}
	pods := func(scene string) []*job {
		last, middle := pod(u, 2, scene), pod(u, 1, scene)
		return []*job{pod(u, 0, scene), middle, last}
	}
	for i, j := range pods("sum") {
		j.prints(sums(nodes...)[i])
	}
	for _, j := range pods("abort") {
		j.exits(7)
	}
	jobs := pods("hang")
	jobs[0].ready(0)
	pod(u.with("GOMPI_SECRET=another secret than that"), 1, "sum").exits(1, "another job secret")
	pod(u, 1, "sum").exits(1, "no place for it")
	_ = syscall.Kill(jobs[2].ready(2), syscall.SIGKILL)
	jobs[0].exits(1, "rank 2")
	jobs[1].exits(1, "rank 2")
}

func TestTheArchiveRunsOutsideTheCheckout(t *testing.T) {
	testkit.NeedProgram(t, "make", "make")
	u := newUser(t)
	// Other platforms and flags would compile everything afresh. Package capi tests the C library.
	platform := runtime.GOOS + "-" + runtime.GOARCH
	u.start("make", "-C", testkit.Root(), "dist", "DIST="+u.dir, "VERSION=test", "DIST_CLOUD=",
		"DIST_PLATFORMS="+platform, "DIST_FLAGS=", "DIST_COMPILERS=none", "CC=none", "PROGRAMS=./cmd/gompirun ./examples/gemm").exits(0)
	u.start("tar", "xf", "gompi-test-"+platform+".tar.gz").exits(0)
	bin := "gompi-test-" + platform + "/bin/"
	u.start(bin+"gompirun", "--version").exits(0, "gompirun test")
	u.start(bin+"gompirun", "-facets", "2", "-n", "2", bin+"gemm", "-n", "256", "-json").exits(0, `"residual"`)
}
