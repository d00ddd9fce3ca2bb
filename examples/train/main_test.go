package main

import (
	"bufio"
	"bytes"
	"fmt"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gompirun/gompi/test/gpukit"
	"github.com/gompirun/gompi/test/testkit"
)

func TestFourRanksMatchOne(t *testing.T) {
	// The last batch has two images, so two ranks have none.
	args := []string{"-data", writeStripes(t, t.TempDir(), 322), "-epochs", "4", "-batch", "64", "-rate", "0.05"}
	picture := filepath.Join(t.TempDir(), "curves.png")
	one, _ := succeed(t, command(t, "-n 1", append(args, "-plot", picture)...))
	if one.Accuracy < 0.9 || one.WANBytes != 0 {
		t.Errorf("one rank gave %+v", one)
	}
	for _, launch := range []string{"-n 4", "-facets 2 -n 2"} {
		if four, _ := succeed(t, command(t, launch, args...)); math.Abs(four.Loss/one.Loss-1) > 1e-3 || four.Ranks != 4 {
			t.Errorf("%s gave %+v, and one rank %+v", launch, four, one)
		}
	}
	contents, _ := os.ReadFile(picture)
	if _, err := png.Decode(bytes.NewReader(contents)); err != nil {
		t.Error("the plot:", err)
	}
}

func TestFacetWithNoImagesHasNotDiverged(t *testing.T) {
	args := []string{"-data", writeStripes(t, t.TempDir(), 20), "-epochs", "2", "-batch", "1", "-rate", "0.001", "-local-steps", "3"}
	if _, progress := succeed(t, command(t, "-facets 2 -n 1", args...)); !strings.Contains(progress, "epoch  2/2") || strings.Contains(progress, "NaN") {
		t.Error(progress)
	}
}

func TestOnlyTheFirstFacetNeedsFiles(t *testing.T) {
	data, job := writeStripes(t, t.TempDir(), 300), filepath.Join(t.TempDir(), "job.yaml")
	write(t, job, fmt.Appendf(nil, "facets:\n  - {name: a, np: 2, wdir: %q}\n  - {name: b, np: 2, wdir: %q}\n", data, t.TempDir()))
	args := []string{"-epochs", "2", "-batch", "32", "-rate", "0.02", "-local-steps", "4", "-compress", "int8"}
	shared, _ := succeed(t, command(t, "-facets "+job, append(args, "-data", data)...))
	sent, _ := succeed(t, command(t, "-facets "+job, append(args, "-data", ".", "-checkpoint", "model")...))
	if sent.Loss != shared.Loss || sent.SetupWANBytes < shared.SetupWANBytes+200_000 {
		t.Errorf("with the data sent: %+v; with it at both sites: %+v", sent, shared)
	}
}

// awaitLine starts cmd, and returns once its standard error has had a line with the given text.
// rest returns the lines after that.
func awaitLine(t *testing.T, cmd *exec.Cmd, text string) (rest func() string) {
	t.Helper()
	stderr, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	var output strings.Builder
	lines := bufio.NewScanner(stderr)
	for lines.Scan() && !strings.Contains(lines.Text(), text) {
		fmt.Fprintln(&output, lines.Text())
	}
	if !strings.Contains(lines.Text(), text) {
		t.Fatalf("no %q in:\n%s", text, &output)
	}
	return func() string {
		for lines.Scan() {
			fmt.Fprintln(&output, lines.Text())
		}
		return output.String()
	}
}

func TestKilledRunsResume(t *testing.T) {
	data, random := writeStripes(t, t.TempDir(), 200), rand.New(rand.NewPCG(1, 2))
	for _, mode := range [][]string{{}, {"-local-steps", "6", "-compress", "int8"}} {
		args := slices.Concat(mode, []string{"-data", data, "-epochs", "12", "-batch", "40", "-rate", "0.02"})
		unbroken, _ := succeed(t, command(t, "-facets 2 -n 2", args...))
		args = append(args, "-checkpoint", filepath.Join(t.TempDir(), "model"))
		for range 3 {
			cmd := command(t, "-facets 2 -n 2", args...)
			rest := awaitLine(t, cmd, "accuracy")
			time.Sleep(time.Duration(random.IntN(60)) * time.Millisecond)
			_ = cmd.Process.Kill()
			rest()
			_ = cmd.Wait()
		}
		if resumed, progress := succeed(t, command(t, "-facets 2 -n 2", args...)); resumed.Loss != unbroken.Loss {
			t.Errorf("%v: the loss is %v, and unbroken %v\n%s", mode, resumed.Loss, unbroken.Loss, progress)
		}
		if _, progress := succeed(t, command(t, "-n 3", args...)); !strings.Contains(progress, "at step 60") {
			t.Errorf("three ranks did not resume:\n%s", progress)
		}
	}
}

func TestMistakesAreExplained(t *testing.T) {
	good, cut := writeStripes(t, t.TempDir(), 20), writeStripes(t, t.TempDir(), 20)
	model, cutModel := filepath.Join(good, "model"), filepath.Join(good, "cut")
	for _, path := range []string{model, cutModel} {
		succeed(t, command(t, "-n 1", "-data", good, "-epochs", "1", "-checkpoint", path))
	}
	for _, path := range []string{cutModel, filepath.Join(cut, "train-images-idx3-ubyte.gz")} {
		if err := os.Truncate(path, 999); err != nil {
			t.Fatal(err)
		}
	}
	for want, args := range map[string][]string{
		"apt install dataset-fashion-mnist":     {"-data", filepath.Join(good, "absent")},
		"train-images-idx3-ubyte.gz is cut off": {"-data", cut},
		"cut is cut off: it has 999 of":         {"-checkpoint", cutModel},
		`is of the run "-seed 1 `:               {"-checkpoint", model, "-seed", "2"},
		"is not none, float16":                  {"-compress", "int4"},
		"-epochs must be":                       {"-epochs", "0"},
		"leaves none of the 20 images":          {"-validate", "20"},
		"diverged":                              {"-rate", "1e9"},
		"cannot write the plot":                 {"-plot", filepath.Join(good, "absent", "curves.png")},
	} {
		out, err := command(t, "-facets 2", append([]string{"-data", good}, args...)...).CombinedOutput()
		if err == nil || !strings.Contains(string(out), want) {
			t.Errorf("%v: the error is %v, and the output lacks %q:\n%s", args, err, want, out)
		}
	}
}

func TestRanksWithOtherFlagsAreRefused(t *testing.T) {
	data := writeStripes(t, t.TempDir(), 20)
	out, err := command(t, "-n 1", "-data", data, ":", "-n", "1", program(t, "train"), "-seed", "2", "-data", "absent").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "-seed 2 -validate 0, and the first has") {
		t.Errorf("the error is %v, and the output:\n%s", err, out)
	}
}

func TestGPUMatchesProcessor(t *testing.T) {
	args := []string{"-json", "-data", writeStripes(t, t.TempDir(), 48), "-epochs", "1", "-batch", "24", "-rate", "0.05"}
	want, _ := succeed(t, command(t, "-n 1", args...))
	for _, mode := range [][]string{{}, {"-local-steps", "2", "-checkpoint", filepath.Join(t.TempDir(), "model")}} {
		if len(mode) > 0 {
			if !testkit.Full() {
				break
			}
			want, _ = succeed(t, command(t, "-facets 2", slices.Concat(args, mode[:2])...))
		}
		cmd := exec.CommandContext(t.Context(), program(t, "gompirun"), slices.Concat([]string{"-facets", "2", gpukit.Build(t, "./examples/train")}, args, mode)...)
		cmd.Env = append(os.Environ(), gpukit.StandIn{}.Env(t)...)
		if got, progress := succeed(t, cmd); math.Abs(got.Loss/want.Loss-1) > 1e-4 || !strings.Contains(progress, "uses GPU 0") {
			t.Errorf("the loss is %v, and on the processor %v\n%s", got.Loss, want.Loss, progress)
		}
	}
}

func TestFashionMNIST(t *testing.T) {
	needFashionMNIST(t)
	if !testkit.Full() {
		if r, _ := succeed(t, command(t, "-facets 2", "-epochs", "1", "-local-steps", "20", "-compress", "int8")); r.Accuracy < 0.8 {
			t.Errorf("one epoch gave %+v", r)
		}
		return
	}
	plain, _ := succeed(t, command(t, "-facets 2 -n 2"))
	local, _ := succeed(t, command(t, "-facets 2 -n 2", localSteps...))
	if plain.Accuracy < 0.883 || local.Accuracy < plain.Accuracy-0.01 || plain.WANBytes < 100*local.WANBytes {
		t.Errorf("synchronous: %+v; local steps: %+v", plain, local)
	}
}
