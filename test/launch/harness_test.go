package launch

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gompirun/gompi/test/testkit"
)

const patience = 2 * time.Minute

var gompirun, rank string

func TestMain(m *testing.M) {
	bin, err := os.MkdirTemp("", "gompi-launch-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(bin)
	gompirun, rank = filepath.Join(bin, "gompirun"), filepath.Join(bin, "rank")
	for program, pkg := range map[string]string{gompirun: "./cmd/gompirun", rank: "./test/launch/rank"} {
		build := exec.Command("go", "build", "-o", program, pkg)
		build.Dir, build.Env = testkit.Root(), append(os.Environ(), "CGO_ENABLED=0")
		if program == gompirun && raceDetector {
			build.Args, build.Env = slices.Insert(build.Args, 2, "-race"), os.Environ()
		}
		if out, err := build.CombinedOutput(); err != nil {
			panic(fmt.Sprintf("%v\n%s", err, out))
		}
	}
	m.Run()
}

// user is someone at a shell, in a directory of their own.
type user struct {
	t      testing.TB
	dir    string
	env    []string
	prefix []string // such as what enters a lab's node
	stdin  io.Reader
}

// newUser's every process, on any host, has its directory in a variable. By that the test finds any that is left.
func newUser(t testing.TB) user {
	dir := t.TempDir()
	u := user{t: t, dir: dir, env: []string{"GOMPI_CACHE=" + filepath.Join(dir, "cache"), "GORACE=atexit_sleep_ms=0 log_path=" + filepath.Join(dir, "race")}}
	t.Cleanup(func() {
		u.wantNoProcesses()
		reports, _ := filepath.Glob(filepath.Join(dir, "race.*"))
		for _, report := range reports {
			text, _ := os.ReadFile(report)
			t.Errorf("%s", text)
		}
	})
	return u
}

func (u user) with(env ...string) user {
	u.env = slices.Concat(u.env, env)
	return u
}

func (u user) write(name, text string) string {
	path := filepath.Join(u.dir, name)
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		u.t.Fatal(err)
	}
	return path
}

func (u user) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(u.dir, name))
	return string(text)
}

func (u user) processes() map[int]string {
	found := map[int]string{}
	paths, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range paths {
		if environ, _ := os.ReadFile(path); bytes.Contains(environ, []byte(u.env[0]+"\x00")) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			command, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline"))
			found[pid] = strings.ReplaceAll(string(command), "\x00", " ")
		}
	}
	return found
}

func (u user) wantNoProcesses() {
	u.t.Helper()
	if !eventually(func() bool { return len(u.processes()) == 0 }) {
		for pid, command := range u.processes() {
			u.t.Errorf("left behind: %s", command)
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}

func eventually(holds func() bool) bool {
	for begun := time.Now(); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Since(begun) > patience {
			return false
		}
	}
	return true
}

func needLinux(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux")
	}
}

type syncBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}

// job is a running command.
type job struct {
	t              testing.TB
	command        *exec.Cmd
	stdout, stderr syncBuffer
	done           chan struct{}
}

func (u user) command(words ...string) *exec.Cmd {
	words = slices.Concat(u.prefix, words)
	command := exec.Command(words[0], words[1:]...)
	command.Dir, command.Env, command.Stdin = u.dir, append(os.Environ(), u.env...), u.stdin
	command.SysProcAttr, command.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, time.Second
	return command
}

func (u user) start(words ...string) *job {
	u.t.Helper()
	j := &job{t: u.t, command: u.command(words...), done: make(chan struct{})}
	j.command.Stdout, j.command.Stderr = &j.stdout, &j.stderr
	if err := j.command.Start(); err != nil {
		u.t.Fatal(err)
	}
	go func() { _ = j.command.Wait(); close(j.done) }()
	u.t.Cleanup(func() { _ = j.command.Process.Kill() })
	return j
}

func (u user) gompirun(args ...string) *job {
	u.t.Helper()
	return u.start(append([]string{gompirun}, args...)...)
}

func (j *job) fatalf(format string, args ...any) {
	j.t.Helper()
	j.t.Fatalf("%q: %s\nstdout:\n%.3000s\nstderr:\n%.3000s", j.command.Args, fmt.Sprintf(format, args...), &j.stdout, &j.stderr)
}

// signal signals the whole group, as a terminal does.
func (j *job) signal(sig syscall.Signal) { _ = syscall.Kill(-j.command.Process.Pid, sig) }

// await waits for the output to match pattern, and returns the match's groups.
func (j *job) await(pattern string) (groups []string) {
	j.t.Helper()
	expression := regexp.MustCompile(pattern)
	eventually(func() (over bool) {
		select {
		case <-j.done:
			over = true
		default:
		}
		groups = expression.FindStringSubmatch(j.stdout.String() + j.stderr.String())
		return over || groups != nil
	})
	if groups == nil {
		j.fatalf("the output lacks %q", pattern)
	}
	return groups
}

// ready waits for the given ranks of port "all", and returns the last one's process id.
func (j *job) ready(ranks ...int) (pid int) {
	j.t.Helper()
	for _, r := range ranks {
		pid, _ = strconv.Atoi(j.await(fmt.Sprintf(`ready %d pid=(\d+)\n`, r))[1])
	}
	return pid
}

// exits waits for the job, and checks its exit code and that its output matches each pattern.
func (j *job) exits(code int, patterns ...string) *job {
	j.t.Helper()
	select {
	case <-j.done:
	case <-time.After(patience):
		j.fatalf("still running")
	}
	if got := j.command.ProcessState.ExitCode(); got != code {
		j.fatalf("exit code %d, want %d", got, code)
	}
	for _, pattern := range patterns {
		j.await(pattern)
	}
	return j
}

// prints checks that the job succeeds with exactly these lines, in any order.
func (j *job) prints(lines ...string) *job {
	j.t.Helper()
	got := strings.Split(strings.TrimSuffix(j.exits(0).stdout.String(), "\n"), "\n")
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(lines))) {
		j.fatalf("want the lines %.2000q", lines)
	}
	return j
}

// sums is what "rank sum" prints in one world with a rank on each of hosts.
func sums(hosts ...string) []string {
	var lines []string
	for i, host := range hosts {
		lines = append(lines, fmt.Sprintf("%d/%d %s sum=%d", i, len(hosts), host, len(hosts)*(len(hosts)+1)/2))
	}
	return lines
}

func here(n int) []string {
	name, _ := os.Hostname()
	return slices.Repeat([]string{name}, n)
}
