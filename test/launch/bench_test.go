package launch

import (
	"os/exec"
	"strings"
	"testing"
)

// BenchmarkJob times a whole job of one Allreduce, from the command to its exit.
func BenchmarkJob(b *testing.B) {
	for _, flags := range []string{"-n 1", "-n 8", "-n 64", "-facets 2 -n 2"} {
		b.Run(flags, func(b *testing.B) {
			for b.Loop() {
				if out, err := exec.Command(gompirun, append(strings.Fields(flags), rank, "sum")...).CombinedOutput(); err != nil {
					b.Fatalf("%v\n%s", err, out)
				}
			}
		})
	}
}
