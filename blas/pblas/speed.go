package pblas

import (
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"runtime"
	"slices"
	"time"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/stat"

	local "github.com/gompirun/gompi/blas"
	"github.com/gompirun/gompi/blas/pblas/internal/layout"
	"github.com/gompirun/gompi/gpu"
	"github.com/gompirun/gompi/internal/threads"
	"github.com/gompirun/gompi/mpi"
)

const (
	// trialTime is long enough for several turns on a core that is shared.
	trialTime = 200 * time.Millisecond
	// A difference in speed is believed once it has lasted for this many trials.
	maxTrials = 4
	// Speeds that differ by less than this factor are more likely noise than hardware.
	sameSpeed = 1.25
)

// Speed returns this rank's GFLOP/s in T, on device or, if that is nil, on its cores.
// It suits [Options].Weight. It is collective, and takes 0.2 s, or 0.8 s if ranks differ.
//
// All ranks measure at once, so those that share a core or a GPU see their part of it.
// Ranks whose speeds are within a quarter of each other all get their mean, as do
// like ranks that crowd one host.
func Speed[T Float](c *mpi.Comm, device *gpu.Device) (float64, error) {
	t, problem := newTrial[T](device)
	if err := agree(c, "Speed", problem); err != nil {
		return 0, err
	}
	mine := measurement{Cores: int64(runtime.NumCPU()), Threads: int64(threads.Count())}
	if device == nil {
		mine.Kind = kindOfRank()
	}
	for trials := 1; ; trials++ {
		speed, problem := t.run(trialTime)
		if err := agree(c, "Speed", problem); err != nil {
			return 0, err
		}
		mine.Speed += (speed - mine.Speed) / float64(trials)
		all, err := mpi.AllgatherValue(c, mine)
		if err != nil {
			return 0, err
		}
		speeds := evenOutCrowds(all)
		if trials == maxTrials || slices.Max(speeds) < slices.Min(speeds)*sameSpeed {
			return meanOfPeers(speeds, speeds[c.Rank()]), nil
		}
	}
}

type measurement struct {
	Speed          float64
	Kind           uint32 // tells which ranks compute alike on one machine; 0 with a GPU
	Cores, Threads int64
}

func kindOfRank() uint32 {
	host, _ := os.Hostname()
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id") // hosts of different facets may share a name
	return crc32.ChecksumIEEE(fmt.Append(boot, host, local.Kernel(), runtime.NumCPU(), threads.Count()))
}

// evenOutCrowds returns the speeds, where like ranks that outnumber their cores get their mean.
// What they measure is where the scheduler happened to put them, unless each is bound to one core.
func evenOutCrowds(all []measurement) (speeds []float64) {
	byKind := map[uint32][]float64{}
	for _, m := range all {
		byKind[m.Kind] = append(byKind[m.Kind], m.Speed)
	}
	for _, m := range all {
		if like := byKind[m.Kind]; m.Kind != 0 && m.Cores > 1 && int64(len(like))*m.Threads > m.Cores {
			m.Speed = stat.Mean(like, nil)
		}
		speeds = append(speeds, m.Speed)
	}
	return speeds
}

// meanOfPeers divides the speeds into classes, from the slowest up, and returns the mean of mine's.
func meanOfPeers(speeds []float64, mine float64) float64 {
	slices.Sort(speeds)
	for {
		end, _ := slices.BinarySearch(speeds, speeds[0]*sameSpeed)
		if mine <= speeds[end-1] {
			return stat.Mean(speeds[:end], nil)
		}
		speeds = speeds[end:]
	}
}

// A trial is a step of Gemm, to be repeated.
type trial[T Float] struct {
	device  *gpu.Device
	a, b, c dense[T]
}

// newTrial grows the step until it is large enough for the hardware's full speed, or takes long.
func newTrial[T Float](device *gpu.Device) (*trial[T], error) {
	largest, depth := 512*math.Sqrt(float64(threads.Count())), cpuDepth
	if device != nil {
		largest, depth = 4096, gpuDepth
	}
	for side := 64; ; side *= 2 {
		depth := min(depth, side)
		t := &trial[T]{device, ones[T](side, depth), ones[T](depth, side), ones[T](side, side)}
		if _, err := t.run(0); err != nil { // the first use of a size may set things up
			return nil, err
		}
		speed, err := t.run(0)
		if err != nil || float64(2*side) > largest || t.gigaflops()/speed > trialTime.Seconds()/4 {
			return t, err
		}
	}
}

func ones[T Float](rows, cols int) dense[T] {
	return packed(layout.Region{Rows: layout.Range(0, rows), Cols: layout.Range(0, cols)}, slices.Repeat([]T{1}, rows*cols))
}

func (t *trial[T]) gigaflops() float64 { return 2e-9 * float64(t.c.Len()) * float64(t.a.Cols.Len()) }

// run repeats the step, at least once, and returns its GFLOP/s.
func (t *trial[T]) run(duration time.Duration) (float64, error) {
	sum, err := newAccumulator(t.device, blas.NoTrans, blas.NoTrans, 1, 0, t.c)
	if err != nil {
		return 0, err
	}
	defer sum.Close()
	steps, start := 0, time.Now()
	for ; steps == 0 || time.Since(start) < duration; steps++ {
		if err := sum.Add(t.a, t.b, t.a.Cols.Len(), func() error { return nil }); err != nil {
			return 0, err
		}
	}
	err = sum.Finish()
	return float64(steps) * t.gigaflops() / max(time.Since(start), time.Microsecond).Seconds(), err
}
