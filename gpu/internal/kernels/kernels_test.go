package kernels

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

func TestPTXMatchesItsSourceAndAssembles(t *testing.T) {
	for architecture, c := range map[int]struct{ ptx, product string }{70: {sm70, "fma.rn.f64"}, 80: {sm80, "m8n8k4"}, 90: {sm90, "m16n8k4"}} {
		t.Run(fmt.Sprint("sm_", architecture), func(t *testing.T) {
			if architecture != 90 && !testkit.Full() {
				t.Skip("part of make test-full: make ptx writes all three, so one shows whether it was run")
			}
			tools, fresh := filepath.Join(testkit.NeedPeer(t, "cuda-ptx"), "bin"), filepath.Join(t.TempDir(), "kernels.ptx")
			testkit.NeedProgram(t, "g++", "g++")
			run := func(tool string, args ...string) string {
				out, err := exec.CommandContext(t.Context(), filepath.Join(tools, tool), args...).CombinedOutput()
				if err != nil {
					t.Fatalf("%s: %v\n%s", tool, err, out)
				}
				return string(out)
			}
			// Opening the sources tells go test's cache that they matter.
			sources, _ := filepath.Glob("*.cu*")
			for _, source := range sources {
				if _, err := os.ReadFile(source); err != nil {
					t.Fatal(err)
				}
			}

			run("nvcc", "-std=c++17", "-ptx", fmt.Sprint("-arch=compute_", architecture), "-o", fresh, "kernels.cu")
			if compiled, err := os.ReadFile(fresh); err != nil || string(compiled) != c.ptx {
				t.Fatalf("the committed PTX differs from its source: run `make ptx` (read error: %v)", err)
			}
			if !strings.Contains(c.ptx, c.product) {
				t.Errorf("the PTX lacks the float64 product %s", c.product)
			}
			report := run("ptxas", "-v", fmt.Sprint("-arch=sm_", architecture), "-o", os.DevNull, fresh)
			if whole := regexp.MustCompile(`properties for dgemm_..\s+0 bytes stack frame`).FindAllString(report, -1); len(whole) != 4 {
				t.Errorf("a float64 kernel spills registers:\n%s", report)
			}
		})
	}
}

func TestImageSuitsTheCard(t *testing.T) {
	for _, c := range []struct {
		card                  string
		major, sharedKiB, got int
	}{
		{"P100", 6, 48, 0}, {"V100", 7, 96, 7}, {"T4", 7, 64, 7},
		{"A100", 8, 163, 8}, {"L40", 8, 99, 8}, {"H100", 9, 227, 9}, {"B200", 10, 227, 9}, {"RTX 5090", 12, 99, 8},
	} {
		if image, ok := For(c.major, c.sharedKiB<<10); image.Major != c.got || ok != (c.got != 0) {
			t.Errorf("%s gets the image for capability %d (%v), want %d", c.card, image.Major, ok, c.got)
		}
	}
}
