package launch

import (
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
)

func TestWrappersFindTheirLocalRank(t *testing.T) {
	show := `echo $GOMPI_FACET $MPI_LOCALRANKID/$MPI_LOCALNRANKS $OMPI_COMM_WORLD_LOCAL_RANK [$OMPI_COMM_WORLD_SIZE$PMIX_RANK] $CUDA_VISIBLE_DEVICES`
	newUser(t).with("CUDA_VISIBLE_DEVICES=4,5,6,7").gompirun("-facets", "2", "-n", "1", "-gpus-per-proc", "2", "sh", "-c", show).
		prints("0 0/2 0 [] 4,5", "1 1/2 1 [] 6,7")
}

func TestTheFirstProcessToCallInitTakesTheRank(t *testing.T) {
	t.Parallel()
	u, alone := newUser(t), sums(here(1)...)[0]
	u.gompirun("-n", "2", "bash", "-c", `exec 10>&- 11>&-; "$0" sum`, rank).prints(sums(here(2)...)...)
	u.gompirun("-n", "2", "sh", "-c", `"$0" sum; "$0" sum`, rank).prints(append(sums(here(2)...), alone, alone)...).await("runs alone")
	// As in a container that has the descriptors but cannot reach the agent.
	u.gompirun("-n", "2", "sh", "-c", `GOMPI_AGENT=${GOMPI_AGENT}x exec "$0" sum`, rank).prints(sums(here(2)...)...)

	j := u.gompirun("-n", "2", "sh", "-c", `"$0" hang; sleep 600`, rank)
	_ = syscall.Kill(j.ready(0, 1), syscall.SIGKILL)
	j.exits(1, "rank 1 .*lost its MPI program")
}

func TestARankOfAnotherReleaseIsRefused(t *testing.T) {
	newUser(t).gompirun("-n", "1", "bash", "-c", `echo '{"hello":{"version":1}}' >&11; sleep 600`).exits(1, "rebuild the program")
}

func TestEnvironmentFlags(t *testing.T) {
	u := pretendHosts(t).with("A=a", "AB=ab", "B=b", "HOST=mine")
	show := []string{"-H", "one", "sh", "-c", "echo $HOST [$A] [$AB] [$B]"}
	for flags, want := range map[string]string{
		"-genvnone": "one [] [] []", "-genvall": "one [a] [ab] [b]", "-envlist A,B": "one [a] [] [b]", "-x A*": "one [a] [ab] []",
		"--mca mca_base_env_list A;B=c": "one [a] [] [c]", "-genvall --unset-env A --append-env B[:] z --prepend-env HOST[+] x": "x+one [] [ab] [b:z]",
	} {
		u.gompirun(append(strings.Fields(flags), show...)...).prints(want)
	}
	u.gompirun("-iface", "127.0.0.1", "-n", "1", "printenv", "GOMPI_NET").prints("127.0.0.0/8")
}

func TestAppFilesAndRankfiles(t *testing.T) {
	u := pretendHosts(t)
	u.write("apps", "\ufeff# both\r\n-n 1 -H one -env W 'a b' \\\r\n  printenv W\r\n\r\n-n 1 -H two printenv HOST # last\r\n")
	u.gompirun("-l", "--app", "apps").prints("[0] a b", "[1] two")
	u.write("lines", "two\none\ntwo\n")
	u.gompirun("-l", "-hostfile", "lines", "--map-by", "seq", "printenv", "HOST").prints("[0] two", "[1] one", "[2] two")
	u.gompirun("-hostfile", "lines", "-H", "two", "printenv", "HOST").prints("two", "two")
	u.gompirun("-H", "localhost,one", "--nolocal", "printenv", "HOST").prints("one")

	needLinux(t)
	u.write("ranks", "rank 1=one slot=0\nrank 0=two slot=0:0\n")
	j := u.gompirun("-l", "--rankfile", "ranks", "--use-hwthread-cpus", "--report-bindings", "sh", "-c", "echo $HOST $(nproc)")
	j.prints("[0] two 1", "[1] one 1").await(`rank 1 on one is bound to CPUs \d+\n`)
	u.write("ranks", "rank 0=one slot=9999\n")
	u.gompirun("--rankfile", "ranks", "true").exits(126, "cannot bind rank 0 on one: cores 9999")
	u.gompirun("--map-by", "ppr:2:socket", "-n", "2", rank, "sum").prints(sums(here(2)...)...)
}

func TestLogsAndPrefixes(t *testing.T) {
	u, say := newUser(t), []string{"-n", "2", "sh", "-c", "echo out$PMI_RANK; echo err$PMI_RANK >&2"}
	run := func(flags ...string) *job { return u.gompirun(append(flags, say...)...) }
	u.write("log.1.out", "from an earlier job\n")
	run("--output-filename", "log").prints("out0", "out1")
	run("--output", "dir=d:nocopy,merge").prints("")
	run("-outfile-pattern", "o%r", "-prepend-pattern", "%r> ").prints("").await("1> err1")
	for name, want := range map[string]string{"log.1.out": "out1\n", "log.0.err": "err0\n", "d/1/rank.1/stdout": "out1\nerr1\n", "o0": "0> out0\n"} {
		if got := u.read(name); got != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
	run("-output-from", "1", "--timestamp-output", "-print-all-exitcodes").exits(0, `^\[\d{4}-.*\] out1\n\[`, `rank 0 on \S+ exited with code 0`)
	run("--output-filename", "o0/below").exits(1, "a rank's log: .*not a directory")

	for who, want := range map[string][]string{"1": {"[1] typed"}, "all": {"[0] typed", "[1] typed"}} {
		u.stdin = strings.NewReader("typed\n")
		u.gompirun("-l", "-stdin", who, "-n", "2", "cat").prints(want...)
	}
}

func TestAProgressBarReachesALogAtOnce(t *testing.T) {
	j := newUser(t).gompirun("-n", "2", "sh", "-c", `printf '\r10%%' >&2; sleep 600`)
	j.await("10%")
	j.signal(syscall.SIGINT)
	j.exits(130)
}

func TestTerminalsHaveTheRealSize(t *testing.T) {
	command := newUser(t).command(gompirun, "-n", "1", "sh", "-c", `trap 'stty size <&1; exit 0' WINCH; stty size <&1; sleep 600 & wait`)
	command.SysProcAttr = nil
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Rows: 40, Cols: 100})
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	var screen syncBuffer
	go func() { _, _ = io.Copy(&screen, terminal) }()
	eventually(func() bool { return strings.Contains(screen.String(), "\n") })
	_ = pty.Setsize(terminal, &pty.Winsize{Rows: 30, Cols: 90})
	if !eventually(func() bool { return screen.String() == "40 100\r\n30 90\r\n" }) || command.Wait() != nil {
		t.Errorf("the screen shows %q", &screen)
	}
}

func TestTimeoutEndsAJobWhoseReaderHasStopped(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"yes", "head -c 200000 /dev/zero"} {
		unread, pipe, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		defer unread.Close()
		command := newUser(t).command("timeout", "-s", "KILL", fmt.Sprint(patience.Seconds()), gompirun, "--timeout", "1", "-n", "2", "sh", "-c", program)
		command.Stdout, command.Stderr = pipe, pipe
		err = command.Run()
		if pipe.Close(); command.ProcessState.ExitCode() != 124 {
			t.Errorf("%s: got %v", program, err)
		}
	}
}
