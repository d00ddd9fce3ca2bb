package mpi_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/gompirun/gompi/mpi"
)

// Four ranks each integrate a part of 4/(1+x²), and add up their parts.
func Example() {
	const steps = 1_000_000
	err := mpi.Run(context.Background(), 4, func(w *mpi.World) error {
		part := 0.0
		for i := w.Rank(); i < steps; i += w.Size() {
			x := (float64(i) + 0.5) / steps
			part += 4 / (1 + x*x) / steps
		}
		pi, err := mpi.AllreduceValue(w.Comm, part, mpi.Sum)
		if w.Rank() == 0 {
			fmt.Printf("%.8f\n", pi)
		}
		return err
	})
	fmt.Println(err)
	// Output:
	// 3.14159265
	// <nil>
}

func ExampleComm_Recv() {
	err := mpi.Run(context.Background(), 2, func(w *mpi.World) error {
		const tag = 7
		if w.Rank() == 0 {
			return w.Send(mpi.Slice([]float64{1, 2, 3}), 1, tag)
		}
		room := make([]float64, 10)
		status, err := w.Recv(mpi.Slice(room), mpi.AnySource, tag)
		fmt.Println(room[:status.Count], "from rank", status.Source)
		return err
	})
	fmt.Println(err)
	// Output:
	// [1 2 3] from rank 0
	// <nil>
}

func ExampleError() {
	err := mpi.Run(context.Background(), 2, func(w *mpi.World) error {
		if w.Rank() == 0 {
			return w.Send(mpi.Slice(make([]int32, 5)), 1, 7)
		}
		_, err := w.Recv(mpi.Slice(make([]int32, 2)), 0, 7)
		return err
	})
	if e, ok := errors.AsType[*mpi.Error](err); ok {
		fmt.Println(errors.Is(err, mpi.ErrTruncate), e.Sent, e.Room)
		fmt.Println(e)
	}
	// Output:
	// true 20 8
	// mpi: Recv on world (peer 0, tag 7): message truncated: 20 bytes were sent, and the buffer holds 8
}

// A datatype picks the middle column out of a row-major matrix.
func ExampleBuffer_As() {
	matrix := []int{
		1, 2, 3,
		4, 5, 6,
	}
	column := mpi.TypeOf[int]().Vector(2, 1, 3)
	err := mpi.Run(context.Background(), 2, func(w *mpi.World) error {
		if w.Rank() == 0 {
			return w.Send(mpi.Slice(matrix[1:]).As(1, column), 1, 0)
		}
		got, _, err := mpi.RecvSlice[int](w.Comm, 0, 0)
		fmt.Println(got)
		return err
	})
	fmt.Println(err)
	// Output:
	// [2 5]
	// <nil>
}

func ExampleComm_Gatherv() {
	words := []string{"one ", "parallel ", "program"}
	err := mpi.Run(context.Background(), 3, func(w *mpi.World) error {
		word := []byte(words[w.Rank()])
		counts, err := mpi.AllgatherValue(w.Comm, len(word))
		if err != nil {
			return err
		}
		line := make([]byte, counts[0]+counts[1]+counts[2])
		err = w.Gatherv(mpi.Slice(word), mpi.Slice(line).Split(counts, nil), 0)
		if w.Rank() == 0 {
			fmt.Println(string(line))
		}
		return err
	})
	fmt.Println(err)
	// Output:
	// one parallel program
	// <nil>
}

func ExampleNewOp() {
	type interval struct{ Low, High float64 }
	hull := mpi.NewOp(func(in, inout []interval) {
		for i := range in {
			inout[i] = interval{min(in[i].Low, inout[i].Low), max(in[i].High, inout[i].High)}
		}
	}, true)
	err := mpi.Run(context.Background(), 3, func(w *mpi.World) error {
		x := float64(w.Rank())
		all, err := mpi.AllreduceValue(w.Comm, interval{-x, x + 0.5}, hull)
		if w.Rank() == 0 {
			fmt.Println(all)
		}
		return err
	})
	fmt.Println(err)
	// Output:
	// {-2 2.5}
	// <nil>
}

func ExamplePort() {
	facets := mpi.WithFacets(mpi.Facet{Name: "campus", Size: 3}, mpi.Facet{Name: "cloud", Size: 2})
	err := mpi.Run(context.Background(), 1, func(w *mpi.World) error {
		all, err := w.Port("all")
		if err != nil || w.Rank() != 0 {
			return err
		}
		if all.Facet() == 0 {
			return mpi.SendGob(all.Comm, "hello from "+w.Place().FacetName, all.At(1, 0), 0)
		}
		greeting, _, err := mpi.RecvGob[string](all.Comm, all.At(0, 0), 0)
		fmt.Println(greeting)
		return err
	}, facets)
	fmt.Println(err)
	// Output:
	// hello from campus
	// <nil>
}

// Ranks draw tickets from a counter on rank 0, which need not attend to it.
func ExampleWindow() {
	err := mpi.Run(context.Background(), 4, func(w *mpi.World) error {
		counter := []int{0}
		win, err := mpi.NewWindow(w.Comm, counter)
		if err != nil {
			return err
		}
		if _, err := win.FetchAndOp(1, 0, 0, mpi.Sum); err != nil {
			return err
		}
		err = win.Free()
		if w.Rank() == 0 {
			fmt.Println(counter[0], "tickets")
		}
		return err
	})
	fmt.Println(err)
	// Output:
	// 4 tickets
	// <nil>
}

// A step may succeed on some ranks and fail on others, so they agree on it before they go on.
func ExampleComm_Shrink() {
	err := mpi.Run(context.Background(), 4, func(w *mpi.World) error {
		if w.Rank() == 2 {
			w.Kill()
			return nil
		}
		for c := w.Comm; ; {
			count, err := mpi.AllreduceValue(c, 1, mpi.Sum)
			if ok, err := c.Agree(err == nil); ok && err == nil {
				if c.Rank() == 0 {
					fmt.Println(count, "ranks are left")
				}
				return nil
			}
			if c, err = c.Shrink(); err != nil {
				return err
			}
		}
	}, mpi.WithSurvival())
	fmt.Println(err)
	// Output:
	// 3 ranks are left
	// <nil>
}
