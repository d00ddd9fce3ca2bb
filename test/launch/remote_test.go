package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

// pretendHosts stands in for ssh without root: every host is a shell here, whose
// login script talks, and host "dead" refuses. Programs in bin/HOST come first on its PATH.
func pretendHosts(t *testing.T) user {
	u := newUser(t)
	remote := u.write("remote", `#!/bin/sh
[ "$1" = dead ] && { echo "connect to host dead: Connection refused" >&2; exit 255; }
printf 'Welcome to %s' "$1"
exec env -i PATH="$PWD/bin/$1:/usr/bin:/bin" HOME="$PWD" GORACE="$GORACE" HOST="$1" "$2"
`)
	return u.with("GOMPI_SSH="+remote, "GOMPI_NET=127.0.0.0/8")
}

func (u user) install(host, name, script string) {
	if err := os.MkdirAll(filepath.Join(u.dir, "bin", host), 0o777); err != nil {
		u.t.Fatal(err)
	}
	u.write(filepath.Join("bin", host, name), "#!/bin/sh\n"+script+"\n")
}

func TestPlacementOnHosts(t *testing.T) {
	u := pretendHosts(t)
	u.write("hosts", "\ufeff# mine\r\n\r\none slots=2\r\ntwo:2 # spare\r\n")
	u.gompirun("-f", "hosts", rank, "sum").prints(sums("one", "one", "two", "two")...)
	u.gompirun("-H", "one,localhost", "-n", "3", "--map-by", "node", rank, "sum").prints(sums("one", here(1)[0], "one")...)
	u.with("OMPI_MCA_orte_default_hostfile=hosts").gompirun("-N", "1", rank, "sum").prints(sums("one", "two")...)
	u.gompirun("-f", "hosts", "-facets", "2", "-n", "2", "-one-world", rank, "sum").prints(sums("one", "one", "two", "two")...)
	u.gompirun("-H", "one:1,dead:1", "-n", "1", rank, "sum").prints(sums("one")...)
	u.with("PBS_NODEFILE="+u.write("nodes", "one\none\ntwo\n")).gompirun("printenv", "HOST").prints("one", "one", "two")
	u.gompirun("-H", "one,dead", rank, "sum").exits(1, "host dead: .*Connection refused")
	u.gompirun("-H", "dead:2,one:1", "--dry-run", "app", "a b").exits(0, `0-1 +dead +ssh +app 'a b'\n2 +one`)
}

func TestATildeIsEachHostsHome(t *testing.T) {
	u := pretendHosts(t)
	u.start("mkdir", "-p", "x", "here/x").exits(0)
	u.write("job.yaml", "run: printenv PWD\nwdir: ~/x\nfacets: [{name: a, hosts: [localhost, one]}]\n")
	u.with("HOME="+filepath.Join(u.dir, "here")).gompirun("-facets", "job.yaml").exits(0, `(?m)/here/x$`, `(?m)/\d+/x$`)
}

func TestAHostsOwnSecretsDoNotReachRanks(t *testing.T) {
	u := pretendHosts(t)
	u.install("one", "sh", "GOMPI_KEY=key GOMPI_RELAY_TOKEN=token OTHER=kept exec /bin/sh")
	u.gompirun("-H", "one", "/bin/sh", "-c", "echo $GOMPI_KEY $GOMPI_RELAY_TOKEN $OTHER").prints("kept")
}

func TestRequireChoosesHosts(t *testing.T) {
	u := pretendHosts(t)
	u.install("small", "nvidia-smi", "echo Tesla T4")
	u.install("big", "nvidia-smi", "echo NVIDIA H100 80GB; echo NVIDIA H100 80GB")
	run := func(require string) *job {
		u.write("job.yaml", "facets: [{name: gpu, hosts: [dead, small, big], require: "+require+"}]")
		return u.gompirun("-facets", "job.yaml", "printenv", "HOST")
	}
	run("{gpus: 2, gpu_model: h100, arch: " + runtime.GOARCH + "}").prints("big").await("leaves out host small: .*T4")
	run("{gpus: 1, nodes: 1, memory: 1 MiB}").prints("small")
	run("{cores: 100000, nodes: 2}").exits(1, "0 of its 3 hosts", "host dead: .*refused", `host big: has \d+ of the 100000 cores`)
}

func TestAnotherArchitectureIsExplained(t *testing.T) {
	u := pretendHosts(t)
	u.install("odd", "uname", `[ $1 = -s ] && echo Linux || echo riscv64`)
	u.gompirun("-H", "odd", rank, "sum").exits(1, "host odd: it is linux/riscv64", "gompirun-linux-riscv64")

	u.start("sh", "-ec", `mkdir libexec; cp "$0" bin/gompirun; cp "$0" libexec/gompirun-linux-riscv64`, gompirun).exits(0)
	u.start("bin/gompirun", "-H", "odd", "printenv", "HOST").prints("odd")

	needLinux(t)
	u.gompirun("-H", "one", u.writeForeignProgram()).exits(126, "built for linux/sparcv9, but the host is linux/"+runtime.GOARCH)
}

func TestCopiesGoToTheCache(t *testing.T) {
	u := pretendHosts(t)
	u.install("here", "app", "echo $0") // on no other host's PATH
	u = u.with("PATH=" + filepath.Join(u.dir, "bin/here") + ":" + os.Getenv("PATH"))
	u.with("GOMPI_CACHE=mine").gompirun("-H", "one", "-wdir", "/", "app").exits(0, `^/.*/mine/sha256-\w+/app`)

	u.install("odd", "uname", `[ $1 = -s ] && echo Linux || echo riscv64`)
	u.install("odd", "gompirun", "exec "+gompirun+" agent")
	u.with("GOMPI_CACHE=").gompirun("-H", "odd", "-wdir", "/", "app").exits(0, `^/.*/\.cache/gompi/sha256-\w+/app`)
}

func (u user) writeForeignProgram() string {
	program, _ := os.ReadFile(rank)
	const machine, sparcV9 = 18, 43 // in the ELF header
	program[machine] = sparcV9
	return u.write("foreign", string(program))
}

func TestTheLibraryIsLoadedUnderCPrograms(t *testing.T) {
	compiler := testkit.NeedProgram(t, "cc", "gcc")
	needLinux(t)
	u := pretendHosts(t)
	u.write("library.c", `const char *whose(void) { return WHOSE; }`)
	u.write("app.c", `int puts(const char *); const char *whose(void); int main(void) { puts(whose()); }`)
	u.start("sh", "-ec", `mkdir real gompi
		build() { $0 -shared -fPIC -DWHOSE="\"$1\"" -Wl,-soname,$2 -o $1/$2 library.c; }
		for name in libmpich.so.12 libmpi.so.12 libgompi.so; do build gompi $name; done
		for version in 12 40; do
			build real libmpi.so.$version
			$0 -o app$version app.c real/libmpi.so.$version -Wl,--disable-new-dtags,-rpath,$PWD/real
		done`, compiler).exits(0)
	u.start("./app12").prints("real")
	u.gompirun("-n", "1", "./app12").exits(1, "needs MPICH.*make libmpi")
	u = u.with("GOMPI_LIBMPI=gompi")
	u.gompirun("-H", "localhost,one", "./app12").prints("gompi", "gompi")
	u.gompirun("-H", "localhost,one", "sh", "-c", "./app12").prints("gompi", "gompi")
	u.with("GOMPI_LIBMPI=none").gompirun("-H", "localhost,one", "./app12").prints("real", "real")
	u.gompirun("-n", "1", "-env", "GOMPI_LIBMPI", "None", "sh", "-c", "./app12", ":", "-n", "1", "./app12").prints("real", "gompi")
	u.gompirun("-n", "1", "./app40").exits(1, "needs Open MPI")
}

func TestLosingAHost(t *testing.T) {
	t.Parallel()
	needLinux(t)
	for sig, cause := range map[syscall.Signal]string{syscall.SIGKILL: "killed", syscall.SIGSTOP: "stopped answering"} {
		u := pretendHosts(t)
		j := u.gompirun("-host-timeout", "5", "-H", "localhost,one", rank, "hang")
		j.ready(0, 1)
		for pid, command := range u.processes() {
			if strings.HasPrefix(command, u.dir) && strings.HasSuffix(command, " agent ") {
				_ = syscall.Kill(pid, sig)
			}
		}
		j.exits(1, fmt.Sprintf("rank 1 on one .*lost the connection to host one: .*%s", cause))
	}
}
