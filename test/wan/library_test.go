package wan

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gompirun/gompi/test/lab"
	"github.com/gompirun/gompi/test/testkit"
)

// buildApart builds an example in a module of its own, which can use only what gompi makes public.
func buildApart(t *testing.T, example string) string {
	dir := t.TempDir()
	build := exec.CommandContext(t.Context(), "sh", "-ec", `cp "$0/examples/$1/"*.go "$0/go.mod" "$0/go.sum" .
		go mod edit -module example.org/user -require github.com/gompirun/gompi@v0.0.0 -replace "github.com/gompirun/gompi=$0"
		go build -o program .`, testkit.Root(), example)
	build.Dir, build.Env = dir, append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return filepath.Join(dir, "program")
}

func TestHTTPCrossesTwoNATsAndACut(t *testing.T) {
	t.Parallel()
	l := lab.Up(t, lab.Cone, lab.Symmetric)
	http := buildApart(t, "http")
	l.Shape("a", "-delay", "25ms")
	l.Start("pub", http, "relay", ":7400").Await("listening")
	l.Start("a1", http, "server", l.Relay())
	client := l.Start("b1", http, "client", l.Relay())
	client.Await("\n2\n")
	l.Do("cut", "b")
	time.Sleep(20 * time.Second)
	l.Do("heal", "b")

	output, want := client.Succeed(), ""
	for i := range 50 {
		want += fmt.Sprintln(i + 1)
	}
	if got := strings.Join(regexp.MustCompile(`(?m)^\d+\n`).FindAllString(output, -1), ""); got != want {
		t.Errorf("the count is not whole:\n%s", output)
	}
	contains(t, output, "lost contact with site server")
}
