package tasks

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestFileChainOnSeparateDisks(t *testing.T) {
	t.Parallel()
	for _, killed := range []bool{false, true} {
		t.Run(fmt.Sprint("killed=", killed), func(t *testing.T) {
			t.Parallel()
			s := newSites(t, false)
			s.Env = append(s.Env, "TMPDIR=/srv") // each node has its own
			seed := strings.Repeat("seed", 1<<19)
			s.WriteFile("a1", "seed.txt", seed)
			a, b := s.start("a", program(t, "runfiles")), s.start("b", program(t, "runfiles"))
			eventually(t, "the chain is half done", func() bool { _, err := os.Stat(filepath.Join(s.Dir("a1"), "halfway")); return err == nil })
			if killed {
				b.Signal(syscall.SIGKILL)
			}
			hurry(t, s.Dir("a1"))
			if output := a.Succeed(); strings.Contains(output, "step 4") != killed {
				t.Errorf("facet a should run step 4 only if b is lost:\n%s", output)
			}
			text, err := os.ReadFile(filepath.Join(s.Dir("a1"), "chain.txt"))
			if rest := strings.TrimPrefix(string(text), seed); rest != " 0 1 2 3 4 5 6 7" {
				t.Errorf("the file ends %.100q; error %v", rest, err)
			}
			if (b.Wait() != 0) != killed {
				t.Error("facet b's exit code is wrong")
			}
		})
	}
}
