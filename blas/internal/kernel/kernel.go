// Package kernel holds all that matrix multiplication needs to know about a
// processor: one record of micro-kernels and block sizes per instruction set.
//
// Matrices are row-major, and strides count elements. Nothing here checks
// bounds, and every count must be positive.
package kernel

//go:generate go run -C ../gen . ../kernel

// Float is the type of a matrix's elements.
type Float interface{ float32 | float64 }

// A Tile computes C = alpha·A·B + beta·C for a C that fits in registers. C has
// cols columns, and a number of rows that is built into the function; B has k
// rows. C is not read if beta is zero. The k elements at ahead, which a later
// call will need, may be prefetched.
type Tile[T Float] func(a, b, c, ahead *T, lda, ldb, ldc, k, cols int, alpha, beta T)

// A PanelCopy cuts the first rows×(panels·NR) elements of src into panels of
// rows×NR, and stores them one after another in dst.
type PanelCopy[T Float] func(dst, src *T, ld, rows, panels int)

// A Transposer stores in dst the transpose of Rows×cols elements of src, where
// cols is a multiple of TransposeStep.
type Transposer[T Float] struct {
	Rows int
	Run  func(dst, src *T, ldd, lds, cols int)
}

// TransposeStep divides the number of columns that a Transposer takes.
const TransposeStep = 4

// A Kernel is the record for one instruction set and element type.
type Kernel[T Float] struct {
	Name string

	MR, NR int // rows and columns of a whole tile; NR is a power of two
	KC, NC int // a block of B this large stays in the level 2 cache
	MC     int // rows of A that one packed block of B is used for
	// TaskCols, where it exceeds a block of B, is how many columns a thread takes at a time.
	// Their blocks then find A in the level 3 cache.
	TaskCols int

	// Whole[r-1] computes r rows of NR columns.
	Whole []Tile[T]
	// Narrow[r-1][v-1] computes r rows of any number of columns that takes v
	// vectors of 1<<LaneBits elements. It is nil where vectors have no masks.
	Narrow   [][]Tile[T]
	LaneBits uint
	// These take an A that is stored by columns, lda apart. They are nil where Narrow is.
	TransposedWhole  []Tile[T]
	TransposedNarrow [][]Tile[T]

	CopyPanels  PanelCopy[T]
	Transposers []Transposer[T] // the tallest first
}

// Float64 and Float32 list the kernels that this processor can run, the fastest first.
var (
	Float64 = append(vector64(), portable[float64]())
	Float32 = append(vector32(), portable[float32]())
)
