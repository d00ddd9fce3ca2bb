package main

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/gompirun/gompi/mpi"
)

// A sample is one message's arrival. Sites of the lab share a clock.
type sample struct {
	At    time.Time
	Trip  time.Duration
	Bytes int
}

// busy times round trips between the first ranks of two facets, while each other rank of the first
// streams to its twin. A rank that measures leaves its samples in the file samples.RANK.
func busy(all *mpi.Port, rank int) error {
	first, twin := all.Facet() == 0, all.At(1-all.Facet(), rank)
	message := make([]byte, 1+rank*(64<<10)) // unequal, since fairness must not depend on size
	var samples []sample
	for began := time.Now(); message[0] == 0; {
		sent := time.Now()
		if first {
			if sent.Sub(began) > *span {
				message[0] = 1
			}
			if err := all.Send(mpi.Slice(message), twin, tagData); err != nil {
				return err
			}
			if rank > 0 {
				continue
			}
		}
		if _, err := all.Recv(mpi.Slice(message), twin, tagData); err != nil {
			return err
		}
		if len(samples) == 0 && first {
			fmt.Println("measuring")
		}
		samples = append(samples, sample{time.Now(), time.Since(sent), len(message)})
		if !first && rank == 0 {
			if err := all.Send(mpi.Slice(message), twin, tagData); err != nil {
				return err
			}
		}
	}
	text, err := json.Marshal(samples)
	if err != nil {
		return err
	}
	return os.WriteFile(fmt.Sprint("samples.", rank), text, 0o644)
}
