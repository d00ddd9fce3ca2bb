// Package pblas multiplies matrices that are spread over the ranks of a job, on three
// levels: facets, the ranks of each facet, and the cores or the GPU of each rank.
//
//	grid, err := pblas.NewGrid(all.Comm, pblas.Options{M: m, N: n})
//	a, err := pblas.Load[float64](grid, "A.npy")
//	b, err := pblas.Load[float64](grid, "B.npy")
//	c, err := pblas.NewMatrix[float64](grid, m, n)
//	err = pblas.Gemm(blas.NoTrans, blas.NoTrans, 1, a, b, 0, c)
//	err = c.Save("C.npy")
//
// A [Grid] deals square blocks to ranks: block-cyclically, or in proportion to weights.
// [Gemm] leaves C in place and moves panels of A and B while it computes. A panel
// crosses the link to a facet once, and spreads from there. With [Options].SplitK it
// leaves whichever matrix in place moves least. [Gemv], [Dot], [Norm], [Axpy] and [Scale]
// serve iterative methods, and [Matrix.Slice] blocked ones.
//
// A call that is collective must be made by all ranks of the grid, in the same order.
// If its arguments are invalid or differ between ranks, or its file cannot be used,
// every rank gets an error and the grid is unharmed. After any other error the grid
// can only be freed. A grid and its matrices are for one goroutine at a time.
package pblas
