// Compare runs mpibench in turn with the same benchmark on Open MPI and MPICH,
// and prints medians and ratios as Markdown. Run it through make bench.
// Arguments go to the benchmarks: breadth takes the families to run.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
)

func main() {
	log.SetFlags(0)
	peers := flag.String("peers", "/opt/gompi-peers", "the folder that holds the openmpi and mpich environments")
	rounds := flag.Int("rounds", 5, "how many times each library runs")
	parts := flag.String("parts", "shm,tcp,crowded,startup,breadth,breadth-c,breadth-tcp,breadth-crowded", "which comparisons to make")
	plot := flag.String("plot", "", "write the shm and tcp ratios to this SVG or PNG `file`")
	flag.Parse()

	var plotted []*table
	for name := range strings.SplitSeq(*parts, ",") {
		c, ok := comparisons(*peers)[name]
		if !ok {
			log.Fatalf("no part is named %q", name)
		}
		t, err := c.run(*rounds, flag.Args())
		if err != nil {
			log.Fatal(err)
		}
		t.print()
		if name == "shm" || name == "tcp" {
			plotted = append(plotted, t)
		}
	}
	if *plot != "" {
		if err := plotRatios(plotted, *plot); err != nil {
			log.Fatal(err)
		}
	}
}

// table holds the figures of a comparison; gompi is its first column.
type table struct {
	title     string
	libraries []string
	rows      []row
}

type row struct {
	line
	samples [][]float64 // by library, then by round
}

// ratio is gompi's speed over that of the better peer. It compares runs of the same round,
// since a hypervisor can change the distance between two cores, and so every figure, between rounds.
func (r row) ratio() float64 {
	worst := math.Inf(1)
	for _, peer := range r.samples[1:] {
		ratios := make([]float64, len(peer))
		for round, ours := range r.samples[0] {
			if ratios[round] = peer[round] / ours; strings.HasSuffix(r.unit, "/s") {
				ratios[round] = ours / peer[round]
			}
		}
		worst = min(worst, median(ratios))
	}
	return worst
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func (t *table) print() {
	fmt.Printf("### %s\n\n| | Unit | %s | Speed ratio |\n|---|---|%s\n", t.title,
		strings.Join(t.libraries, " | "), strings.Repeat("--:|", len(t.libraries)+1))
	var families []string
	ratios := map[string][]float64{}
	for _, r := range t.rows {
		fmt.Printf("| %s | %s |", r.label(), r.unit)
		for _, values := range r.samples {
			m := median(values)
			fmt.Printf(" %.*f |", max(0, 2-int(math.Floor(math.Log10(m)))), m)
		}
		fmt.Printf(" %.2f |\n", r.ratio())
		if family, _, ok := strings.Cut(r.name, "."); ok {
			if ratios[family] == nil {
				families = append(families, family)
			}
			ratios[family] = append(ratios[family], r.ratio())
		}
		ratios["all"] = append(ratios["all"], r.ratio())
	}
	if len(t.rows) > 1 {
		for _, family := range append(families, "all") {
			fmt.Printf("| geometric mean of %s (lowest %.2f) | |%s **%.2f** |\n",
				family, slices.Min(ratios[family]), strings.Repeat(" |", len(t.libraries)), stat.GeometricMean(ratios[family], nil))
		}
	}
	fmt.Println()
}
