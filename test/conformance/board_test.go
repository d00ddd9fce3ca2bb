package conformance

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/test/testkit"
)

// envBoard has each rule begin only once its communicator's collectives go through the host's shared memory.
const envBoard = "GOMPI_CONFORMANCE_BOARD"

func awaitBoard(c *mpi.Comm) {
	core := (*comm.Comm)(c)
	for core.SeekBoardSoon(); !get(mpi.AllreduceValue(c, core.UsesBoard(), mpi.LAnd)); {
		time.Sleep(time.Millisecond)
	}
}

func needBoards(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("ranks share memory only on Linux")
	}
}

func TestRulesOnABoard(t *testing.T) {
	needBoards(t)
	counts := []int{2, 5}
	if testkit.Full() {
		counts = []int{2, 3, 5, 8, 19}
	}
	var runs []run
	for _, ranks := range counts {
		runs = append(runs, run{"shm", ranks, "collective/,operation/,error/,board/", []string{envBoard + "=1"}})
	}
	testRuns(t, runs)
}

func TestADeathOnABoard(t *testing.T) {
	needBoards(t)
	testRuns(t, []run{{transport: "shm", ranks: 4, program: "death on a board"}})
}

func dieOnABoard(w *mpi.World) {
	const victim = 0 // which made the board
	awaitBoard(w.Comm)
	must(w.Barrier())
	var err error
	for round := 0; err == nil; round++ {
		if w.Rank() == victim && round == 100 {
			w.Kill()
		}
		err = w.Reduce(mpi.Value(&round), mpi.Value(&round), mpi.Min, victim) // which waits only for room
	}
	fails(err, mpi.ErrProcFailed)
	rest := get(w.Shrink())
	awaitBoard(rest)
	equal(get(mpi.AllreduceValue(rest, w.Rank(), mpi.Sum)), 1+2+3)
	if rest.Rank() == 0 {
		os.Stdout.WriteString(passed + "\n")
	}
}

func TestAStallOnABoardIsReported(t *testing.T) {
	needBoards(t)
	r := run{transport: "shm", ranks: 2, program: "stall on a board", env: []string{"GOMPI_STALL=100ms"}}
	out := r.test(t, testkit.Build(t, "./cmd/gompirun"), get(os.Executable()))
	if want := "Barrier on world waits for rank 1"; !strings.Contains(out, want) {
		t.Errorf("no %q in:\n%s", want, out)
	}
}

// stallOnABoard keeps rank 1 away until rank 0 has been blocked for long.
func stallOnABoard(w *mpi.World) {
	awaitBoard(w.Comm)
	if w.Rank() == 1 {
		get(w.Recv(nothing, 0, 0))
	} else {
		time.AfterFunc(time.Second, func() { must(w.Send(nothing, 1, 0)) })
	}
	must(w.Barrier())
}

// These hold anywhere, and aim at what a board does in its own way.
var boardRules = []rule{
	{"board/a root may run far ahead of the others", 2, func(c *mpi.Comm) {
		if c.Rank() == 1 {
			time.Sleep(30 * time.Millisecond)
		}
		for i := range 200 {
			n := 1 + i%3*400
			data := ramp(n, i+c.Rank())
			must(c.Bcast(mpi.Slice(data), 0))
			equal(data, ramp(n, i))
		}
	}},
	{"board/many non-blocking calls are under way at once", 2, func(c *mpi.Comm) {
		sums := tabulate(150, func(i int) int { return i })
		must(mpi.WaitAll(tabulate(len(sums), func(i int) mpi.Request { return c.Iallreduce(mpi.Value(&sums[i]), mpi.Value(&sums[i]), mpi.Sum) })...))
		equal(sums, tabulate(len(sums), func(i int) int { return i * c.Size() }))
	}},
	{"board/a non-blocking call goes on with no further call", 2, func(c *mpi.Comm) {
		data := ramp(8000, c.Rank())
		r := c.Iallreduce(mpi.Slice(data), mpi.Slice(data), mpi.Max)
		<-r.Done()
		get(r.Wait())
		equal(data, ramp(8000, c.Size()-1))
	}},
	{"board/Revoke ends a wait", 2, func(c *mpi.Comm) {
		if c.Rank() == 0 {
			c.Revoke()
		}
		fails(c.Barrier(), mpi.ErrRevoked)
		fails(c.Bcast(nothing, c.Rank()), mpi.ErrRevoked)
	}},
	{"board/a short broadcast does not pass for a long one", 2, func(c *mpi.Comm) {
		allFail(c, c.Bcast(mpi.Slice(make([]int64, 1+min(c.Rank(), 1)*large)), 0), mpi.ErrNotSame, "8 bytes")
	}},
}
