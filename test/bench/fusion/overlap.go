package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/train"
)

const (
	layers     = 32
	layerBytes = 128 << 10
	layerTime  = 5 * time.Millisecond // about what a layer's gradient takes at 200 Mbit/s
)

func timeOverlap(w *mpi.World) error {
	all, err := w.Port("all")
	if err != nil {
		return err
	}
	tensors := newTensors(layers, layerBytes/4)
	t, err := train.New(all.Comm, noUpdate{}, tensors, train.Config{FusionBytes: layerBytes})
	if err != nil {
		return err
	}
	return t.Run(func() error {
		for _, announce := range []bool{false, true} {
			step, err := median(func() error {
				for _, tensor := range slices.Backward(tensors) {
					// Like arithmetic, and unlike a sleep, this keeps the rank's thread busy.
					for start := time.Now(); time.Since(start) < layerTime; {
					}
					if announce {
						t.Ready(tensor.Name)
					}
				}
				return t.Step(1)
			})
			if err != nil {
				return err
			}
			if all.Rank() == 0 {
				fmt.Printf("a backward pass of %v, with Ready %t: %v a step\n", layers*layerTime, announce, step.Round(time.Millisecond))
			}
		}
		return nil
	})
}
