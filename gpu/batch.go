package gpu

import (
	"cmp"
	"fmt"
	"unsafe"

	"gonum.org/v1/gonum/blas"

	"github.com/gompirun/gompi/gpu/internal/driver"
	"github.com/gompirun/gompi/gpu/internal/kernels"
)

// mostBatchBytes bounds the memory of one launch, unless a single product needs more.
const mostBatchBytes = 16 << 20

// GemmArgs is the arguments of [HostGemm], for one product of a batch.
type GemmArgs[T Float] struct {
	TransA, TransB blas.Transpose
	M, N, K        int
	Alpha, Beta    T
	A, B, C        []T
	LDA, LDB, LDC  int
}

// Check returns the error with which [HostGemmBatch] would refuse the product.
func (g *GemmArgs[T]) Check() error {
	return cmp.Or(checkMatrix("A", g.TransA, g.M, g.K, g.LDA, len(g.A)), checkMatrix("B", g.TransB, g.K, g.N, g.LDB, len(g.B)),
		checkMatrix("C", blas.NoTrans, g.M, g.N, g.LDC, len(g.C)))
}

// HostGemmBatch computes many small products of host matrices, which may differ in shape.
// Each 16 MiB of matrices takes one copy to the device, one launch, one copy back and one
// wait, in memory that later batches reuse. No product's C may overlap an A or B of the batch.
// If any product is invalid, none is computed. Batches from several goroutines run side by side.
func HostGemmBatch[T Float](d *Device, products []GemmArgs[T]) error {
	for i := range products {
		if err := products[i].Check(); err != nil {
			return d.failed("HostGemmBatch", fmt.Errorf("product %d: %w", i, err))
		}
	}
	var b batch[T]
	for i := range products {
		g := &products[i]
		if g.M == 0 || g.N == 0 || g.K == 0 || g.Alpha == 0 {
			g.c().scale(g.Beta)
			continue
		}
		if b.bytes()+(g.K*(g.M+g.N)+g.M*g.N)*sizeOf[T]() > mostBatchBytes {
			if err := b.run(d); err != nil {
				return err
			}
			b = batch[T]{}
		}
		b.add(g)
	}
	return b.run(d)
}

func (g *GemmArgs[T]) a() hostMatrix[T] {
	return hostMatrix[T]{g.A, g.M, g.K, g.LDA, g.TransA != blas.NoTrans}
}

func (g *GemmArgs[T]) b() hostMatrix[T] {
	return hostMatrix[T]{g.B, g.K, g.N, g.LDB, g.TransB != blas.NoTrans}
}

func (g *GemmArgs[T]) c() hostMatrix[T] { return hostMatrix[T]{g.C, g.M, g.N, g.LDC, false} }

// batchTile agrees with BatchTile in batch.cuh.
type batchTile struct {
	a, aLineStep, aDepthStep int
	b, bLineStep, bDepthStep int
	c, ldc                   int
	rows, cols, k            int
}

// A batch is the products of one launch. Its memory, on the host and on the device
// alike, holds the tiles, then each A and B without padding, then each op(A)·op(B).
type batch[T Float] struct {
	products        []*GemmArgs[T]
	tiles           []batchTile
	inputs, outputs int // elements
}

func (b *batch[T]) tileBytes() int { return len(b.tiles) * int(unsafe.Sizeof(batchTile{})) }

func (b *batch[T]) bytes() int { return b.tileBytes() + (b.inputs+b.outputs)*sizeOf[T]() }

func (b *batch[T]) add(g *GemmArgs[T]) {
	t := batchTile{aLineStep: g.K, aDepthStep: 1, bLineStep: 1, bDepthStep: g.N, ldc: g.N, k: g.K}
	if g.TransA != blas.NoTrans {
		t.aLineStep, t.aDepthStep = 1, g.M
	}
	if g.TransB != blas.NoTrans {
		t.bLineStep, t.bDepthStep = g.K, 1
	}
	for i := 0; i < g.M; i += kernels.SmallTile {
		for j := 0; j < g.N; j += kernels.SmallTile {
			t.a, t.b, t.c = b.inputs+i*t.aLineStep, b.inputs+g.M*g.K+j*t.bLineStep, b.outputs+i*g.N+j
			t.rows, t.cols = min(kernels.SmallTile, g.M-i), min(kernels.SmallTile, g.N-j)
			b.tiles = append(b.tiles, t)
		}
	}
	b.products, b.inputs, b.outputs = append(b.products, g), b.inputs+g.K*(g.M+g.N), b.outputs+g.M*g.N
}

func (b *batch[T]) run(d *Device) error {
	if len(b.products) == 0 {
		return nil
	}
	host, release, err := d.borrow(b.bytes())
	if err != nil {
		return d.failed("HostGemmBatch", err)
	}
	defer release()
	in, out := b.tileBytes(), b.tileBytes()+b.inputs*sizeOf[T]()
	copy(unsafe.Slice((*batchTile)(unsafe.Pointer(&host[0])), len(b.tiles)), b.tiles)
	b.pack(host[in:out])
	kernel := "sgemm_batch"
	if isDouble[T]() {
		kernel = "dgemm_batch"
	}
	err = d.withScratch(len(host), func(s *Stream, memory Array[byte]) error {
		at := memory.address
		return cmp.Or(
			s.queue.Upload(at, host[:out], driver.Rect{Rows: 1, Width: out}),
			d.launch(s.queue, kernel, len(b.tiles), 2*kernels.SmallTile*(kernels.SmallTile+1)*sizeOf[T](), uint64(at), uint64(at)+uint64(in), uint64(at)+uint64(out)),
			s.queue.Download(host[out:], at+driver.Ptr(out), driver.Rect{Rows: 1, Width: len(host) - out}),
			s.queue.Sync())
	})
	if err == nil {
		b.unpack(unsafe.Slice((*T)(unsafe.Pointer(&host[out])), b.outputs))
	}
	return d.failed("HostGemmBatch", err)
}

func (b *batch[T]) pack(room []byte) {
	for _, g := range b.products {
		for _, factor := range [...]hostMatrix[T]{g.a(), g.b()} {
			data, shape := layout(factor)
			copyRows(room, shape.Width, data, shape.HostPitch, shape.Rows, shape.Width)
			room = room[shape.Rows*shape.Width:]
		}
	}
}

// unpack applies alpha and beta on the host, so that C need not go to the device.
func (b *batch[T]) unpack(results []T) {
	for _, g := range b.products {
		g.c().scale(g.Beta)
		for i := range g.M {
			row := g.C[i*g.LDC:][:g.N]
			for j, x := range results[:g.N] {
				row[j] += g.Alpha * x
			}
			results = results[g.N:]
		}
	}
}
