package mpi_test

import (
	"fmt"
	"testing"

	"github.com/gompirun/gompi/mpi"
)

func TestSteadyStateAllocatesNothing(t *testing.T) {
	if raceDetector { // it makes sync.Pool drop things at random
		withoutRaceDetector(t)
		return
	}
	type cell struct{ X, Y float64 }
	for _, n := range []int{1, 512, 40_000} {
		steps := map[string]func(w *mpi.World, out, in []float64, cells []cell){
			"Send and Recv": func(w *mpi.World, out, in []float64, _ []cell) {
				for turn := range 2 {
					if turn == w.Rank() {
						must(w.Send(mpi.Slice(out), 1-turn, 0))
					} else {
						get(w.Recv(mpi.Slice(in), turn, 0))
					}
				}
			},
			"Isend, Irecv and Wait": func(w *mpi.World, out, in []float64, _ []cell) {
				receive, send := w.Irecv(mpi.Slice(in), mpi.AnySource, 0), w.Isend(mpi.Slice(out), 1-w.Rank(), 0)
				get(receive.Wait())
				must(mpi.WaitAll(send))
			},
			"Allreduce": func(w *mpi.World, out, in []float64, _ []cell) {
				must(w.Allreduce(mpi.Slice(out), mpi.Slice(in), mpi.Sum))
			},
			"Allreduce of structs in place": func(w *mpi.World, _, _ []float64, cells []cell) {
				must(w.Allreduce(mpi.Slice(cells), mpi.Slice(cells), mpi.Max))
			},
			"Barrier, Bcast and a span": func(w *mpi.World, out, _ []float64, _ []cell) {
				defer w.Span("step", "").End()
				must(w.Bcast(mpi.Slice(out), 1))
				must(w.Barrier())
			},
		}
		for name, step := range steps {
			t.Run(fmt.Sprint(name, "/", n), func(t *testing.T) {
				run(t, 2, func(w *mpi.World) {
					const rounds = 200
					out, in, cells := make([]float64, n), make([]float64, n), make([]cell, n)
					once := func() { step(w, out, in, cells) }
					for range rounds {
						once()
					}
					if w.Rank() == 1 {
						for range rounds + 1 { // AllocsPerRun warms up once, and counts this rank too
							once()
						}
					} else if allocations := testing.AllocsPerRun(rounds, once); allocations != 0 {
						t.Errorf("%v allocations in each round", allocations)
					}
					must(w.Barrier())
				})
			})
		}
	}
}

func BenchmarkSelfSendRecv(b *testing.B) {
	must(mpi.Run(b.Context(), 1, func(w *mpi.World) error {
		v := make([]float64, 1)
		for b.Loop() {
			must(w.Send(mpi.Slice(v), 0, 0))
			get(w.Recv(mpi.Slice(v), 0, 0))
		}
		return nil
	}))
}

// BenchmarkLoneAllreduce measures all that a collective costs besides its messages.
func BenchmarkLoneAllreduce(b *testing.B) {
	must(mpi.Run(b.Context(), 1, func(w *mpi.World) error {
		send, recv := make([]float64, 1), make([]float64, 1)
		for b.Loop() {
			must(w.Allreduce(mpi.Slice(send), mpi.Slice(recv), mpi.Sum))
		}
		return nil
	}))
}
