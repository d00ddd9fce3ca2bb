package launch

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/gompirun/gompi/test/lab"
	"github.com/gompirun/gompi/test/testkit"
)

const onlySSH = `table inet firewall { chain input { type filter hook input priority 0; policy drop; iif lo accept; tcp dport 22 accept; }; }`

func TestASiteWithOnlySSH(t *testing.T) {
	t.Parallel()
	l := lab.Up(t, lab.Cone, lab.Open)
	l.Shape("a", "-delay", "25ms")
	u := withSSHD(t, l, "b1")(t, "a1")
	l.WriteFile("b1", "firewall", onlySSH)
	l.Run("b1", "nft", "-f", "firewall")
	l.WriteFile("a1", "job.sh", `cat in/data >out/$(basename $PWD | cut -c1-4); exec "$@"`)
	l.Run("a1", "sh", "-ec", "mkdir in out; echo input >in/data")
	sites := []string{"-site", "localhost:2", "-site", "root@b1:1"}

	u.gompirun(append(sites, "-send", "in/*", "-collect", "out/*", "-report", "run.json", "sh", "job.sh", rank, "straggle")...).
		exits(0, "ranks on b1 work in .*/jobs/srv_", `link localhost to b1: .*\(ssh`, "straggler.*rank 2 on b1", "slow link: localhost to b1")
	if text, _ := os.ReadFile(filepath.Join(l.Dir("a1"), "out", "srv_")); string(text) != "input\n" {
		t.Errorf("the far site's output is %q", text)
	}
	if home := l.Run("b1", "ls", "-A"); strings.TrimSpace(home) != "firewall" {
		t.Errorf("the far home directory holds %s", home)
	}

	j := u.gompirun(append(sites, rank, "hang")...)
	j.ready(0, 1, 2)
	watch := u.gompirun("status", "-watch", strconv.Itoa(j.command.Process.Pid))
	watch.await("localhost to b1 +ssh")
	l.Run("b1", "nft", "flush", "ruleset")
	watch.await("localhost to b1 +direct")
	j.signal(syscall.SIGINT)
	j.exits(130)
}

func TestTwoSitesBehindNATJoinByInvitation(t *testing.T) {
	l := lab.Up(t, lab.Cone, lab.Symmetric)
	l.Shape("a", "-delay", "25ms")
	l.StartRelay(gompirun)
	u := newUser(t)
	l.Run("a1", "cp", rank, "app")
	inviter := u.at(l, "a1").gompirun("invite", "-relay", l.Relay(), "-n", "2", "./app", "sum")
	guest := u.at(l, "b1").join(inviter.await(`(gompi1-\S+)\n`)[1], "-n", "2", "-send", "app", "./app", "sum")
	inviter.exits(0, "1/4 .* sum=10")
	guest.exits(0, "received 1 file", "3/4 .* sum=10")
}

func TestATransferOutlivesAnOutage(t *testing.T) {
	if !testkit.Full() {
		t.Skip("runs in make test-full")
	}
	l := lab.Up(t, lab.Cone, lab.Cone)
	l.Shape("a", "-delay", "25ms", "-rate", "20")
	l.StartRelay(gompirun)
	u := newUser(t)
	l.Run("a1", "sh", "-c", "head -c 20000000 /dev/urandom >data")
	inviter := u.at(l, "a1").gompirun("invite", "-relay", l.Relay(), "-send", "data", "cksum", "data")
	guest := u.at(l, "b1").join(inviter.await(`(gompi1-\S+)\n`)[1], "-send", "data", "cksum", "data")
	guest.await("receiving files from facet inviter: .* of 20 MB")
	l.Do("cut", "a")
	guest.await("lost contact")
	l.Do("heal", "a")
	guest.prints(inviter.exits(0).await(`\d+ 20000000 data`)[0])
}

func TestAPythonScriptAtASiteWithOnlySSH(t *testing.T) {
	if !testkit.Full() {
		t.Skip("runs in make test-full")
	}
	python := filepath.Join(testkit.NeedPeer(t, "apps"), "bin", "python3")
	l := lab.Up(t, lab.Cone, lab.Open)
	l.Shape("a", "-delay", "25ms")
	u := withSSHD(t, l, "b1")(t, "a1")
	library := filepath.Join(testkit.Installed(t), "lib")
	l.WriteFile("b1", "firewall", onlySSH)
	l.Run("b1", "nft", "-f", "firewall")
	l.Run("a1", "sh", "-ec", "mkdir in out; echo 20 >in/0; echo 22 >in/1")
	l.WriteFile("a1", "add.py", `from pathlib import Path
from mpi4py import MPI

rank: int = MPI.COMM_WORLD.rank
Path(f"out/{rank}").write_text(str(MPI.COMM_WORLD.allreduce(int(Path(f"in/{rank}").read_text()))))
`)
	j := u.with("GOMPI_LIBMPI="+library).gompirun("-site", "localhost", "-site", "b1", "-send", "in/*", "-collect", "out/*", "-report", "run.html", python, "add.py")
	t.Log(&j.exits(0, `\(ssh, `, "slow link").stderr)
	if sum := l.Run("a1", "cat", "out/1"); sum != "42" {
		t.Errorf("the far site's sum is %q", sum)
	}
}
