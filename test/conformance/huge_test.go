package conformance

import (
	"os"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/gompirun/gompi/mpi"
)

var hugePrograms = map[string]func(*mpi.World){"huge message": sendFiveGiB, "huge gather": gatherPastInt32}

func TestHugeTransfers(t *testing.T) {
	if os.Getenv("GOMPI_TEST_HUGE") == "" {
		t.Skip("needs 6 GiB of memory; make test-huge runs it")
	}
	testRuns(t, []run{{"shm", 2, "huge message", nil}, {"tcp", 2, "huge message", nil}, {"shm", 3, "huge gather", nil}})
}

// sendFiveGiB marks a cell every 16 MiB of the source. Its other pages are never written, and so cost no memory.
func sendFiveGiB(w *mpi.World) {
	const cells, step = 5 << 30 / 8, 1<<21 + 11
	debug.SetGCPercent(-1)
	data := make([]int64, cells)
	want := func(i int) int64 {
		if i%step == 0 || i == cells-1 {
			return int64(i + 1)
		}
		return 0
	}
	if w.Rank() == 0 {
		for i := 0; i < cells; i += step {
			data[i] = want(i)
		}
		data[cells-1] = cells
		must(w.Send(mpi.Slice(data), 1, 0))
		return
	}
	for i := range data {
		data[i] = gap
	}
	equal(get(w.Recv(mpi.Slice(data), 0, 0)), mpi.Status{Count: cells, Bytes: 5 << 30})
	for i, v := range data {
		if v != want(i) {
			expect(false, "cell %d is %d", i, v)
		}
	}
}

func gatherPastInt32(w *mpi.World) {
	const each = 720 << 20 / 8
	var whole []int64
	if w.Rank() == 0 {
		whole = make([]int64, each*w.Size())
	}
	must(w.Gather(mpi.Slice(ramp(each, each*w.Rank())), mpi.Slice(whole), 0))
	next := int64(-1)
	expect(!slices.ContainsFunc(whole, func(v int64) bool { next++; return v != next }), "cell %d is wrong", next)
}
