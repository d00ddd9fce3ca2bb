// Mpibench times gompi. With no flags it does the work of test/bench/peer.c, and
// prints the same twelve "name bytes value unit" lines.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"

	"github.com/gompirun/gompi/mpi"
)

// maxBytes bounds a size, since some buffers hold one for every rank.
const maxBytes = 1 << 30

type settings struct {
	ops    []operation
	sizes  []int // nil: each operation's own
	across bool
}

func main() {
	s := settings{ops: operations[:4]}
	flag.Func("ops", "a `list` of what to time, or all, or none: "+strings.Join(operationNames(), ", "), s.setOps)
	flag.Func("sizes", "a `list` of sizes in bytes, such as 8,1024", s.setSizes)
	flag.BoolFunc("sweep", "time every power of two from 8 B to 16 MiB", func(string) error {
		s.sizes = nil
		for n := 8; n <= 16<<20; n *= 2 {
			s.sizes = append(s.sizes, n)
		}
		return nil
	})
	flag.BoolVar(&s.across, "across", false, "span all facets, and pair rank 0 of the first with rank 0 of the second")
	profile := flag.String("cpuprofile", "", "write rank 0's CPU profile to this `file`")
	flag.Parse()

	mpi.Main(func(w *mpi.World) error {
		if flag.NArg() > 0 {
			return fmt.Errorf("unexpected argument %q: see mpibench -help", flag.Arg(0))
		}
		b, err := newBench(w, s.across)
		if err != nil {
			return err
		}
		if *profile != "" && b.Rank() == 0 {
			file, err := os.Create(*profile)
			if err != nil {
				return err
			}
			defer file.Close()
			if err := pprof.StartCPUProfile(file); err != nil {
				return err
			}
			defer pprof.StopCPUProfile()
		}
		return b.run(s)
	})
}

func (s *settings) setOps(list string) error {
	s.ops = nil
	for name := range strings.SplitSeq(strings.ToLower(list), ",") {
		name = strings.TrimSpace(name)
		if i := slices.Index(operationNames(), name); i >= 0 {
			s.ops = append(s.ops, operations[i])
		} else if name == "all" {
			s.ops = operations
		} else if name != "none" {
			return fmt.Errorf("no operation is named %q", name)
		}
	}
	return nil
}

func (s *settings) setSizes(list string) error {
	s.sizes = nil
	for text := range strings.SplitSeq(list, ",") {
		n, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || n < 0 || n > maxBytes {
			return errors.New("want numbers of bytes, up to 1073741824")
		}
		s.sizes = append(s.sizes, n)
	}
	return nil
}
