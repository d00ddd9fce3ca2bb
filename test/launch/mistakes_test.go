package launch

import (
	"os"
	"strings"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

func TestASiteThatFailsBeforeInitTellsTheOthers(t *testing.T) {
	for cause, args := range map[string][]string{
		"program ./absent not found": {"./absent"},
		"exited with code 3":         {"sh", "-c", "exit 3"},
		"cannot write the trace":     {"-trace", "/absent/trace.json", "true"},
		"./late not found":           {"-send", "in", "./late"},
	} {
		u := newUser(t)
		inviter, line := u.invite(rank, "sum")
		guest := u.elsewhere().join(line, args...)
		guest.await(cause)
		inviter.await(cause)
		for _, j := range []*job{inviter, guest} {
			if <-j.done; j.command.ProcessState.Success() {
				j.fatalf("it has succeeded")
			}
		}
	}
}

func TestDifferencesBetweenSitesAreNamed(t *testing.T) {
	u := newUser(t)
	program, _ := os.ReadFile(rank)
	inviter, line := u.elsewhere("app", string(program)).invite("./app", "sum")
	guest := u.elsewhere("app", string(program)+"patched").join(line, "./app", "sum", "0")
	for _, j := range []*job{inviter, guest} {
		j.exits(0, "different builds of app: .*facet (inviter|guest)", "different command lines: .*app sum 0")
	}
}

func TestFacetsThatExchangeNothingAreNoticed(t *testing.T) {
	u := newUser(t)
	u.gompirun("-facets", "2", "-n", "2", rank, "alone").exits(0, "exchanged nothing.*-one-world")
	if j := u.gompirun("-facets", "2", rank, "sum").exits(0); strings.Contains(j.stderr.String(), "warning") {
		j.fatalf("a sound job is warned of")
	}
}

func TestAMissingLibraryIsNamed(t *testing.T) {
	compiler := testkit.NeedProgram(t, "cc", "gcc")
	needLinux(t)
	u := pretendHosts(t)
	u.start("sh", "-ec", `echo 'int solve(void) { return 0; }' | $0 -xc -shared -fPIC -o libsolver.so -
		echo 'int solve(void); int main(void) { return solve(); }' | $0 -xc - -o app -L. -lsolver`, compiler).exits(0)
	u.gompirun("-H", "one", "./app").exits(127, "host one: ./app needs libsolver.so")
	u.gompirun("-H", "one", "-x", "LD_LIBRARY_PATH=.", "./app").exits(0)
	u.gompirun("-H", "one", "--prepend-env", "LD_LIBRARY_PATH[:]", ".", "./app").exits(0)
}

func TestAMissingInterpreterIsNamed(t *testing.T) {
	u := pretendHosts(t)
	u.install("here", "python3.99", "exit 3") // on no other host's PATH
	u.with("PATH="+u.dir+"/bin/here:"+os.Getenv("PATH")).gompirun("-H", "one", "python3.99").exits(3, "host one has no python3.99")
}
