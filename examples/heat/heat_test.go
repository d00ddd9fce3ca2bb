package main

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/gompirun/gompi/mpi"
)

// run simulates on facets of the given sizes, and returns what rank 0 printed.
func run(t *testing.T, s settings, sizes ...int) (string, error) {
	var facets []mpi.Facet
	ranks := 0
	for _, size := range sizes {
		facets, ranks = append(facets, mpi.Facet{Size: size}), ranks+size
	}
	var out strings.Builder
	err := mpi.Run(t.Context(), ranks, func(w *mpi.World) error { return simulate(w, s, &out) }, mpi.WithFacets(facets...))
	return out.String(), err
}

func figure(t *testing.T, label string, s settings, sizes ...int) float64 {
	t.Helper()
	out, err := run(t, s, sizes...)
	match := regexp.MustCompile(label + ` ([-+.e\d]+)`).FindStringSubmatch(out)
	if err != nil || match == nil {
		t.Fatalf("%v, and no %q in:\n%s", err, label, out)
	}
	value, _ := strconv.ParseFloat(match[1], 64)
	return value
}

// A sine wave keeps its form, and fades by the same factor in every step.
func wantExactHeat(t *testing.T, s settings, sizes ...int) {
	t.Helper()
	want, factor := 1.0, 1.0
	for _, n := range s.shape {
		angle := math.Pi / float64(n+1)
		want, factor = want/math.Tan(angle/2), factor-2*rate*(1-math.Cos(angle))
	}
	want *= math.Pow(factor, float64(s.steps))
	if got := figure(t, "is", s, sizes...); math.Abs(got/want-1) > 1e-8 {
		t.Errorf("on facets of %v ranks the heat is %v, want %v", sizes, got, want)
	}
}

func read(t *testing.T, name string) []byte {
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestRestartsOnOtherRanksLeaveTheSameFile(t *testing.T) {
	whole := settings{shape: shape{13, 10, 11}, steps: 20, checkpoint: filepath.Join(t.TempDir(), "whole")}
	wantExactHeat(t, whole, 1)
	resumed := settings{shape: whole.shape, every: 3, checkpoint: filepath.Join(t.TempDir(), "resumed")}
	for _, sizes := range [][]int{{8}, {3}, {2, 2}, {1, 4, 2}} {
		resumed.steps += 5
		wantExactHeat(t, resumed, sizes...)
	}
	if !bytes.Equal(read(t, whole.checkpoint), read(t, resumed.checkpoint)) {
		t.Error("the checkpoints differ")
	}
}

func TestALongBoxSendsOnlyItsCrossSectionOverTheLink(t *testing.T) {
	const bothWays = 2 * 48 * 48 * 8
	if sent := figure(t, "sent", settings{shape: shape{48, 48, 768}, steps: 2}, 2, 2); sent < bothWays || sent >= 40_000 {
		t.Errorf("a step sent %v bytes between facets", sent)
	}
}

func TestCheckpointsOfVersion1(t *testing.T) {
	saved := read(t, "testdata/version1.heat") // after step 3
	s := settings{shape: shape{2, 3, 4}, steps: 3, checkpoint: filepath.Join(t.TempDir(), "box")}
	for want, content := range map[string][]byte{
		"from step 3": saved, "wrong length": saved[:len(saved)-1], "not a checkpoint": []byte("notes\n"),
		"-size 5x3x4": bytes.Replace(saved, []byte{2}, []byte{5}, 1),
	} {
		if err := os.WriteFile(s.checkpoint, content, 0o600); err != nil {
			t.Fatal(err)
		}
		out, err := run(t, s, 2)
		if err != nil {
			out = err.Error()
		} else {
			wantExactHeat(t, s, 2)
		}
		if !strings.Contains(out, want) || !bytes.Equal(read(t, s.checkpoint), content) {
			t.Errorf("the file has changed, or there is no %q in: %s", want, out)
		}
	}
}
