package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"golang.org/x/term"
	gonum "gonum.org/v1/gonum/blas"

	"github.com/gompirun/gompi/blas"
	"github.com/gompirun/gompi/blas/pblas"
	"github.com/gompirun/gompi/internal/threads"
	"github.com/gompirun/gompi/mpi"
)

// A report is what -json prints.
type report struct {
	Seconds  float64  `json:"seconds"`
	GFLOPS   float64  `json:"gflops"`
	Residual *float64 `json:"residual"`
	WANBytes int64    `json:"wan_bytes"`
	M        int      `json:"m"`
	N        int      `json:"n"`
	K        int      `json:"k"`
	Type     string   `json:"type"`
	Block    int      `json:"block"`
	Ranks    []worker `json:"ranks"`
}

// A worker is a rank, what it computes on, and its share of the work.
type worker struct {
	Facet  string  `json:"facet"`
	Rank   int     `json:"rank"`
	Device string  `json:"device"`
	Share  float64 `json:"share"`
}

// share returns the part that this rank owns of C or, with -split-k, of the largest matrix.
func share[T pblas.Float](j *job, a, b, c *pblas.Matrix[T]) float64 {
	m, size := c, j.M*j.N
	if j.SplitK && j.M*j.K > size {
		m, size = a, j.M*j.K
	}
	if j.SplitK && j.K*j.N > size {
		m, size = b, j.K*j.N
	}
	mine, _, _ := m.Local()
	return float64(len(mine)) / float64(max(1, size))
}

// suggestSplitK speaks up if that option would save most of the traffic between facets.
func (j *job) suggestSplitK(grid *pblas.Grid, options pblas.Options) error {
	if j.SplitK || j.all.FacetCount() == 1 {
		return nil
	}
	options.SplitK = true
	split, err := pblas.NewGrid(j.all.Comm, options)
	if err != nil {
		return err
	}
	defer split.Free()
	if j.all.Rank() != 0 {
		return nil
	}
	bytes := func(g *pblas.Grid) uint64 {
		return uint64(g.Traffic(gonum.NoTrans, gonum.NoTrans, j.M, j.N, j.K) * map[string]int{"float32": 4, "float64": 8}[j.Type])
	}
	const negligible = 64 << 10
	if now, least := bytes(grid), bytes(split); now > max(2*least, negligible) {
		fmt.Fprintf(os.Stderr, "gemm: -split-k would send %s between facets in place of %s\n", humanize.IBytes(least), humanize.IBytes(now))
	}
	return nil
}

// introduce shows who will do what.
func (j *job) introduce(grid *pblas.Grid, share float64) (*report, error) {
	place := j.all.World().Place()
	me := worker{Facet: place.FacetName, Rank: place.Rank, Share: share}
	if j.gpu != nil {
		me.Device = j.gpu.String()
	} else {
		me.Device = english.Plural(threads.Count(), "thread", "") + ", " + blas.Kernel()
	}
	if j.all.Rank() != 0 {
		return &report{}, mpi.SendGob(j.all.Comm, me, 0, 0)
	}
	r := &report{M: j.M, N: j.N, K: j.K, Type: j.Type, Block: grid.Block(), Ranks: []worker{me}}
	for rank := 1; rank < j.all.Size(); rank++ {
		w, _, err := mpi.RecvGob[worker](j.all.Comm, rank, 0)
		if err != nil {
			return nil, err
		}
		r.Ranks = append(r.Ranks, w)
	}
	if !j.JSON {
		fmt.Fprintf(j.out, "C = A·B: %d×%d by %d×%d, %s, in blocks of %d\n\n", r.M, r.K, r.K, r.N, r.Type, r.Block)
		j.showWorkers(r.Ranks)
	}
	return r, nil
}

// showWorkers prints a line for each run of like ranks.
func (j *job) showWorkers(workers []worker) {
	table := tabwriter.NewWriter(j.out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "  facet\tranks\teach computes on\tshare")
	for len(workers) > 0 {
		first, n, share := workers[0], 0, 0.0
		for ; n < len(workers) && workers[n].Facet == first.Facet && workers[n].Device == first.Device; n++ {
			share += workers[n].Share
		}
		fmt.Fprintf(table, "  %s\t%d\t%s\t%4.0f%%\n", cmp.Or(first.Facet, "-"), n, first.Device, 100*share)
		workers = workers[n:]
	}
	fmt.Fprintln(table)
	table.Flush()
}

func (j *job) showProgress(done float64) {
	const width = 40
	if j.all.Rank() != 0 || !term.IsTerminal(int(os.Stderr.Fd())) {
		return
	}
	full := int(done * width)
	fmt.Fprintf(os.Stderr, "\r  %s%s %3.0f%%", strings.Repeat("█", full), strings.Repeat("░", width-full), 100*done)
	if done == 1 {
		fmt.Fprintln(os.Stderr)
	}
}

func (j *job) conclude(r *report) error {
	r.GFLOPS = 2e-9 * float64(j.M) * float64(j.N) * float64(j.K) / max(r.Seconds, 1e-9)
	if j.JSON {
		return json.NewEncoder(j.out).Encode(r)
	}
	text := fmt.Sprintf("  %.3f s, %.1f GFLOP/s", r.Seconds, r.GFLOPS)
	if j.all.FacetCount() > 1 {
		text += fmt.Sprintf(", %s sent between facets", humanize.IBytes(uint64(r.WANBytes)))
	}
	if r.Residual != nil {
		text += fmt.Sprintf("\n  verified: the residual is %.1e", *r.Residual)
	}
	if j.Output != "" {
		text += "\n  wrote " + j.Output
	}
	_, err := fmt.Fprintln(j.out, text)
	return err
}
