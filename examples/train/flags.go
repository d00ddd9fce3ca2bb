package main

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/train"
)

const (
	debianData = "/usr/share/datasets/fashion-mnist"
	maxEpochs  = 1000
	maxBatch   = 1 << 16
)

type settings struct {
	dataDir                 string
	epochs, batch, validate int
	seed                    uint64
	rate                    float64
	gpu                     string
	plot                    string
	json                    bool
	config                  train.Config
}

// agree catches sites that were started with different flags. The trainer checks its own settings.
func (s settings) agree(c *mpi.Comm) error {
	own := fmt.Sprintf("-epochs %d -batch %d -rate %v -seed %d -validate %d", s.epochs, s.batch, s.rate, s.seed, s.validate)
	first, err := mpi.BcastGob(c, own, 0)
	if err == nil && own != first {
		return fmt.Errorf("this rank has %s, and the first has %s: give every facet the same", own, first)
	}
	return err
}

func parseFlags() settings {
	s, err := readFlags(flag.CommandLine, os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "train:", err)
		os.Exit(2)
	}
	return s
}

func readFlags(f *flag.FlagSet, args []string) (s settings, err error) {
	f.StringVar(&s.dataDir, "data", debianData, "the `folder` of MNIST-format files, plain or gzipped")
	f.IntVar(&s.epochs, "epochs", 20, "passes over the training set")
	f.IntVar(&s.batch, "batch", 512, "images in a step, over all ranks")
	f.Float64Var(&s.rate, "rate", 0.1, "the peak learning rate")
	f.Uint64Var(&s.seed, "seed", 1, "seeds the weights and the order of the images")
	f.IntVar(&s.validate, "validate", 0, "hold out the last `n` training images, and score on them instead of the test set")
	f.TextVar(&s.config.Compression, "compress", train.None, "the `form` of numbers between facets: none, float16, bfloat16 or int8")
	f.IntVar(&s.config.LocalSteps, "local-steps", 1, "steps that each facet takes between exchanges; 1 is synchronous")
	outerRate := f.Float64("outer-rate", 1, "the learning rate of the outer step, with -local-steps")
	outerMomentum := f.Float64("outer-momentum", 0.5, "the Nesterov momentum of the outer step")
	f.StringVar(&s.config.Checkpoint, "checkpoint", "", "save to this `file` after each epoch, and resume from it")
	f.IntVar(&s.config.KeepCheckpoints, "keep", 0, "keep this many older checkpoints, as FILE.1, FILE.2 and so on")
	f.StringVar(&s.gpu, "gpu", "auto", "whether to use a GPU: auto, on or off")
	f.StringVar(&s.plot, "plot", "", "draw the curves of loss and accuracy to this PNG `file`")
	f.BoolVar(&s.json, "json", false, "print the result as a JSON object, and the progress on standard error")
	if err := f.Parse(args); err != nil {
		return s, err
	}
	s.gpu = strings.ToLower(s.gpu)
	s.config.OuterRate, s.config.OuterMomentum = float32(*outerRate), float32(*outerMomentum)
	s.config.FusionBytes = 256 << 10 // the later layers travel while the first one's gradient is computed
	s.config.Join = true
	switch {
	case f.NArg() > 0:
		err = fmt.Errorf("%q is not a flag; -help lists them", f.Arg(0))
	case s.epochs < 1 || s.epochs > maxEpochs:
		err = fmt.Errorf("-epochs must be from 1 to %d", maxEpochs)
	case s.batch < 1 || s.batch > maxBatch:
		err = fmt.Errorf("-batch must be from 1 to %d", maxBatch)
	case !(s.rate > 0 && s.rate < math.MaxFloat32 && *outerRate > 0):
		err = errors.New("-rate and -outer-rate must be above 0")
	case !(*outerMomentum >= 0 && *outerMomentum < 1):
		err = errors.New("-outer-momentum must be from 0 to below 1")
	case s.validate < 0 || s.config.LocalSteps < 0 || s.config.KeepCheckpoints < 0:
		err = errors.New("-validate, -local-steps and -keep cannot be negative")
	case s.gpu != "auto" && s.gpu != "on" && s.gpu != "off":
		err = errors.New("-gpu must be auto, on or off")
	case s.plot != "" && !strings.EqualFold(filepath.Ext(s.plot), ".png"):
		err = errors.New("-plot must name a .png file")
	}
	return s, err
}
