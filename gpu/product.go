package gpu

import (
	"cmp"
	"errors"

	"gonum.org/v1/gonum/blas"
)

// HostGemm computes
//
//	C = alpha*op(A)*op(B) + beta*C
//
// on a device, for matrices in host memory with the shapes and rules of [Gemm].
// Copies overlap the arithmetic, and the matrices may be larger than the
// device's memory. [Pinned] matrices save a copy on the host.
func HostGemm[T Float](d *Device, tA, tB blas.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) error {
	p, err := NewProduct(d, m, n, beta, c, ldc)
	if err != nil {
		return err
	}
	defer p.Close()
	if err := p.add(tA, tB, k, alpha, a, lda, b, ldb, true); err != nil {
		return d.failed("HostGemm", err)
	}
	return p.Finish()
}

// Product computes
//
//	C = beta*C + alpha₁*op(A₁)*op(B₁) + alpha₂*op(A₂)*op(B₂) + ...
//
// for a host matrix C, from panels of A and B that arrive one pair at a time. C
// stays on the device from the first [Product.Add] until [Product.Finish], and
// each pair's copy overlaps the arithmetic of the pairs before it. If C does not
// fit, every Add passes it through the device tile by tile, so deeper panels are
// faster. A Product is for one goroutine at a time.
type Product[T Float] struct {
	device   *Device
	c        hostMatrix[T]
	beta     T // the factor that C still lacks
	pipeline *pipeline[T]
	resident bool  // the pipeline holds all of C
	err      error // why no more can be added
}

var errFinished = errors.New("the Product is finished or closed")

// NewProduct starts a product into the row-major m×n matrix c, which the caller
// must leave alone until Finish or Close. If beta is 0, c is not read.
func NewProduct[T Float](d *Device, m, n int, beta T, c []T, ldc int) (*Product[T], error) {
	if err := checkMatrix("C", blas.NoTrans, m, n, ldc, len(c)); err != nil {
		return nil, d.failed("starting a product", err)
	}
	return &Product[T]{device: d, c: hostMatrix[T]{c, m, n, ldc, false}, beta: beta}, nil
}

// Add adds alpha*op(A)*op(B), where op(A) is m×k and op(B) is k×n. It returns
// once a and b may be reused, usually before the arithmetic is done.
func (p *Product[T]) Add(tA, tB blas.Transpose, k int, alpha T, a []T, lda int, b []T, ldb int) error {
	return p.device.failed("Product.Add", p.add(tA, tB, k, alpha, a, lda, b, ldb, false))
}

// add is Add. last promises that Finish comes next.
func (p *Product[T]) add(tA, tB blas.Transpose, k int, alpha T, a []T, lda int, b []T, ldb int, last bool) error {
	m, n := p.c.rows, p.c.cols
	if err := cmp.Or(p.err, checkMatrix("A", tA, m, k, lda, len(a)), checkMatrix("B", tB, k, n, ldb, len(b))); err != nil {
		return err
	}
	if m == 0 || n == 0 || k == 0 || alpha == 0 {
		return nil
	}
	p.err = p.accumulate(alpha, hostMatrix[T]{a, m, k, lda, tA != blas.NoTrans}, hostMatrix[T]{b, k, n, ldb, tB != blas.NoTrans}, last)
	p.beta = 1
	return p.err
}

func (p *Product[T]) accumulate(alpha T, a, b hostMatrix[T], last bool) (err error) {
	m, n, k := p.c.rows, p.c.cols, a.cols
	if p.pipeline == nil {
		depth := deepestPanel
		if last {
			depth = min(depth, k)
		}
		if p.pipeline, err = newPipeline[T](p.device, tiling{m, n, depth}); err != nil {
			return err
		}
		if p.resident = p.pipeline.rows == m && p.pipeline.cols == n; p.resident {
			if err := p.pipeline.load(p.beta, p.c); err != nil {
				return err
			}
		}
	}
	if p.resident {
		return p.pipeline.add(alpha, a, b, last)
	}
	for i := 0; i < m; i += p.pipeline.rows {
		for j := 0; j < n; j += p.pipeline.cols {
			rows, cols := min(p.pipeline.rows, m-i), min(p.pipeline.cols, n-j)
			tile := p.c.part(i, j, rows, cols)
			if err := p.pipeline.load(p.beta, tile); err != nil {
				return err
			}
			if err := p.pipeline.add(alpha, a.part(i, 0, rows, k), b.part(0, j, k, cols), true); err != nil {
				return err
			}
			if err := p.pipeline.store(tile); err != nil {
				return err
			}
		}
	}
	return nil
}

// Finish waits for the arithmetic, leaves the result in C and closes the product.
func (p *Product[T]) Finish() error {
	err := p.err
	switch {
	case err != nil:
	case p.resident:
		err = p.pipeline.store(p.c)
	default:
		p.c.scale(p.beta)
	}
	return cmp.Or(p.device.failed("finishing a product", err), p.Close())
}

// Close abandons the product and frees its memory; C is then unspecified. After
// Finish it does nothing, so it suits a defer.
func (p *Product[T]) Close() error {
	pipeline := p.pipeline
	p.pipeline, p.err = nil, errFinished
	if pipeline == nil {
		return nil
	}
	return p.device.failed("closing a product", pipeline.close())
}

// hostMatrix is a rows×cols matrix. data holds it, or its transpose, row by row.
type hostMatrix[T Float] struct {
	data               []T
	rows, cols, stride int
	transposed         bool
}

func (h hostMatrix[T]) part(i, j, rows, cols int) hostMatrix[T] {
	if h.transposed {
		i, j = j, i
	}
	return hostMatrix[T]{h.data[i*h.stride+j:], rows, cols, h.stride, h.transposed}
}

// stored returns the shape of what data holds.
func (h hostMatrix[T]) stored() (rows, cols int) {
	if h.transposed {
		return h.cols, h.rows
	}
	return h.rows, h.cols
}

func (h hostMatrix[T]) scale(beta T) {
	if beta == 1 || h.cols == 0 {
		return
	}
	for i := range h.rows {
		row := h.data[i*h.stride:][:h.cols]
		if beta == 0 {
			clear(row)
			continue
		}
		for j := range row {
			row[j] *= beta
		}
	}
}
