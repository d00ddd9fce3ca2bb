package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

const usage = `Usage: gompirun [-facets ...] [-n RANKS] gemm [flags]

Computes C = A·B on all the ranks of a job, and checks it. A and B are random, or
NumPy files that only the first rank needs. That rank's flags hold for the whole
job, except for -gpu.

`

// settings are the flags that hold for the whole job.
type settings struct {
	M, N, K      int
	Seed         uint64
	A, B, Output string
	Type         string
	Block        int
	Weights      []float64 // nil: measure them
	Links        []float64 // of each facet; nil: all alike
	SplitK       bool
	Check, JSON  bool
}

// parseFlags returns [flag.ErrHelp] after writing the usage to help.
func parseFlags(args []string, help io.Writer) (s settings, gpuMode string, err error) {
	flags := flag.NewFlagSet("gemm", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.IntVar(&s.N, "n", 4096, "columns of a random B, and the default for -m and -k")
	flags.IntVar(&s.M, "m", 0, "rows of a random A")
	flags.IntVar(&s.K, "k", 0, "columns of a random A and rows of a random B")
	flags.Uint64Var(&s.Seed, "seed", 1, "seed of the random matrices")
	flags.StringVar(&s.A, "a", "", "read A from an .npy `file`, or from a member of an archive, as in data.npz:a")
	flags.StringVar(&s.B, "b", "", "read B from a `file`, as -a does")
	flags.StringVar(&s.Output, "o", "", "write C to an .npy `file`")
	flags.Func("type", "compute in `float64|float32` (default float64, or float32 if both files are float32 or float16)", choice(&s.Type, "float64", "float32"))
	flags.Func("gpu", "whether this facet's ranks use GPUs: `auto|on|off` (default auto)", choice(&gpuMode, "auto", "on", "off"))
	flags.Func("weights", "shares of the work: measured, equal, or a `list` such as 2,1 with a number\nfor each rank or for each facet (default measured)", s.setWeights)
	flags.BoolVar(&s.SplitK, "split-k", false, "move whichever matrices are least, though the last bits of C then depend on the ranks")
	flags.Func("links", "for -split-k, a `list` of the relative speed of each facet's link, such as 10,10,1", func(text string) (err error) {
		s.Links, err = positiveNumbers(text)
		return err
	})
	flags.IntVar(&s.Block, "block", 0, "side of the blocks that are dealt to ranks (default: one that suits the shape)")
	flags.BoolVar(&s.Check, "check", true, "verify the product; -check=false lets the matrices hold NaN")
	flags.BoolVar(&s.JSON, "json", false, "print the result as one JSON object")

	if err = flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(help, usage)
		flags.SetOutput(help)
		flags.PrintDefaults()
	} else if err == nil {
		err = s.validate(flags)
	}
	s.M, s.K = cmp.Or(s.M, s.N), cmp.Or(s.K, s.N)
	return s, cmp.Or(gpuMode, "auto"), err
}

func (s *settings) validate(flags *flag.FlagSet) (err error) {
	if flags.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q", flags.Arg(0))
	}
	if (s.A == "") != (s.B == "") {
		return errors.New("-a and -b go together")
	}
	if s.Links != nil && !s.SplitK {
		return errors.New("-links needs -split-k, without which there is no choice of what to move")
	}
	flags.Visit(func(f *flag.Flag) {
		if s.A != "" && slices.Contains([]string{"m", "n", "k", "seed"}, f.Name) {
			err = fmt.Errorf("-%s is for random matrices, and cannot go with -a and -b", f.Name)
		} else if size, isSize := map[string]int{"m": s.M, "n": s.N, "k": s.K, "block": s.Block}[f.Name]; isSize && size < 1 {
			err = fmt.Errorf("-%s is %d, and must be at least 1", f.Name, size)
		}
	})
	return err
}

func choice(value *string, allowed ...string) func(string) error {
	return func(text string) error {
		if *value = strings.ToLower(text); !slices.Contains(allowed, *value) {
			return fmt.Errorf("want one of %s", strings.Join(allowed, ", "))
		}
		return nil
	}
}

func (s *settings) setWeights(text string) (err error) {
	switch strings.ToLower(text) {
	case "measured":
		s.Weights = nil
	case "equal":
		s.Weights = []float64{1}
	default:
		s.Weights, err = positiveNumbers(text)
	}
	return err
}

func positiveNumbers(list string) (numbers []float64, err error) {
	for field := range strings.SplitSeq(list, ",") {
		number, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		if err != nil || !(number > 0) || math.IsInf(number, 1) {
			return nil, fmt.Errorf("%q is not a positive number", field)
		}
		numbers = append(numbers, number)
	}
	return numbers, nil
}
