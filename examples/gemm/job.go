package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize/english"

	"github.com/gompirun/gompi/blas/pblas"
	"github.com/gompirun/gompi/gpu"
	"github.com/gompirun/gompi/mpi"
)

// A job is what the user has asked for, and what this rank has to do it with.
type job struct {
	settings
	vector bool // A or B is a vector, and so C is
	all    *mpi.Port
	gpu    *gpu.Device // nil: this rank uses its cores
	out    io.Writer   // standard output on the first rank, and nothing on the others
}

// newJob reads the command line and the files' headers. It returns no job if there is nothing to do.
func newJob(all *mpi.Port) (*job, error) {
	j := &job{all: all, out: io.Discard}
	if all.Rank() == 0 {
		j.out = os.Stdout
	}
	mine, gpuMode, err := parseFlags(os.Args[1:], j.out)
	if errors.Is(err, flag.ErrHelp) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("gemm: %w; see gemm -h", err)
	}
	if j.settings, err = mpi.BcastGob(all.Comm, mine, 0); err != nil {
		return nil, err
	}
	if err := cmp.Or(j.checkWeights(), j.checkOutput()); err != nil {
		return nil, err
	}
	if j.A != "" {
		if err := j.readShapes(); err != nil {
			return nil, err
		}
	}
	j.Type = cmp.Or(j.Type, "float64")

	if gpuMode != "off" {
		j.gpu, err = gpu.ForRank(all.World().Place().LocalRank)
		if err != nil && (gpuMode == "on" || !errors.Is(err, gpu.ErrUnavailable)) {
			return nil, fmt.Errorf("gemm: -gpu %s: %w", gpuMode, err)
		}
		if place := all.World().Place(); err != nil && place.LocalRank == 0 && hostHasGPU() {
			fmt.Fprintf(os.Stderr, "gemm: %s leaves its GPU unused: %v\n", place.Host, err)
		}
	}
	return j, nil
}

// hostHasGPU also knows of a card that this build, or this driver, cannot use.
func hostHasGPU() bool {
	_, err := gpu.Devices()
	nodes, _ := filepath.Glob("/dev/nvidia[0-9]*")
	return err == nil || len(nodes) > 0
}

func (j *job) close() {
	if j.gpu != nil {
		j.gpu.Close()
	}
}

func (j *job) readShapes() error {
	a, err := pblas.ReadHeader(j.all.Comm, j.A)
	if err != nil {
		return err
	}
	b, err := pblas.ReadHeader(j.all.Comm, j.B)
	if err != nil {
		return err
	}
	if j.vector = a.Vector || b.Vector; a.Vector {
		a.Rows, a.Cols = a.Cols, a.Rows // as in NumPy's a @ b
	}
	if a.Cols != b.Rows {
		return fmt.Errorf("gemm: cannot multiply %s, which is %d×%d, by %s, which is %d×%d: the inner sizes differ",
			j.A, a.Rows, a.Cols, j.B, b.Rows, b.Cols)
	}
	j.M, j.K, j.N = a.Rows, a.Cols, b.Cols
	if j.Type == "" && a.Float32 && b.Float32 {
		j.Type = "float32"
	}
	return nil
}

// checkOutput fails now, rather than after the product, if C cannot be written.
func (j *job) checkOutput() error {
	if j.Output == "" || j.all.Rank() != 0 {
		return nil
	}
	if info, err := os.Stat(j.Output); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("gemm: cannot write %s: it is not a regular file", j.Output)
	}
	probe, err := os.CreateTemp(filepath.Dir(j.Output), ".gemm")
	if err != nil {
		return fmt.Errorf("gemm: cannot write %s: %w", j.Output, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

func (j *job) checkWeights() error {
	if n := len(j.Links); n > 0 && n != j.all.FacetCount() {
		return fmt.Errorf("gemm: -links has %s, and the job has %s", english.Plural(n, "number", ""), english.Plural(j.all.FacetCount(), "facet", ""))
	}
	if n := len(j.Weights); n > 1 && n != j.all.Size() && n != j.all.FacetCount() {
		return fmt.Errorf("gemm: -weights has %d numbers, and the job has %s in %s",
			n, english.Plural(j.all.Size(), "rank", ""), english.Plural(j.all.FacetCount(), "facet", ""))
	}
	return nil
}

// givenWeight returns this rank's weight, or 0 if it has to be measured.
func (j *job) givenWeight() float64 {
	switch n := len(j.Weights); {
	case n == 1 || j.all.Size() == 1:
		return 1
	case n == j.all.Size():
		return j.Weights[j.all.Rank()]
	case n == j.all.FacetCount():
		return j.Weights[j.all.Facet()] / float64(j.all.FacetSize(j.all.Facet()))
	}
	return 0
}

// linkSpeed is that of the slower end.
func (j *job) linkSpeed(from, to int) float64 {
	if j.Links == nil {
		return 1
	}
	return min(j.Links[from], j.Links[to])
}
