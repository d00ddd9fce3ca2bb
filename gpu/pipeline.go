package gpu

import (
	"cmp"
	"errors"
	"slices"

	"github.com/gompirun/gompi/gpu/internal/driver"
	"github.com/gompirun/gompi/gpu/internal/kernels"
)

const (
	// Each kernel reads and writes all of C, which is a small part of its time at this depth.
	deepestPanel = 2048
	// One pair of panels is multiplied while a second waits and a third arrives.
	panelSlots = 3
	// The last panels are multiplied in this many strips of C, so that early
	// strips travel to the host while later ones are computed.
	strips = 8
	// Rows on the device start at multiples of this many elements, for wide loads.
	rowAlignment = 16
)

// tiling is the largest tile of C, and the deepest panels, that a pipeline holds.
type tiling struct{ rows, cols, depth int }

func pitch(cols int) int { return roundUp(cols, rowAlignment) }

func (t tiling) elementsOfC() int { return t.rows * pitch(t.cols) }
func (t tiling) elementsOfA() int { return pitch(t.rows) * pitch(t.depth) }
func (t tiling) elementsOfB() int { return pitch(t.cols) * pitch(t.depth) }
func (t tiling) elements() int {
	return t.elementsOfC() + panelSlots*(t.elementsOfA()+t.elementsOfB())
}

// within shrinks t to at most the given number of elements, or as far as it can.
// Panels give way first, since cutting C means sending A or B again.
func (t tiling) within(elements int) tiling {
	half := func(n int) int { return roundUp(ceilDiv(n, 2), rowAlignment) }
	for t.elements() > elements {
		longest := max(t.rows, t.cols)
		switch {
		case t.depth > rowAlignment && (t.depth > min(t.rows, t.cols)/8 || longest <= rowAlignment):
			t.depth = half(t.depth)
		case longest <= rowAlignment:
			return t
		case t.rows == longest:
			t.rows = half(t.rows)
		default:
			t.cols = half(t.cols)
		}
	}
	return t
}

// pipeline holds one tile of C on the device and streams panels of A and B past
// it: copies run on one stream, kernels on another, and events order the two.
type pipeline[T Float] struct {
	tiling
	device  *Device
	copier  *copier
	compute driver.Stream
	c       Array[T]
	slots   [panelSlots]panelSlot[T]
	next    int          // the slot to fill next
	arrived driver.Event // the latest copy to the device
	beta    T            // the factor that the tile still lacks

	stripDone [strips]driver.Event
	stripRows int // of the latest multiplication

	cleanups []func() error
}

type panelSlot[T Float] struct {
	a, b     Array[T]
	consumed driver.Event
}

// newPipeline makes a pipeline for the wanted tiling, or for a smaller one that fits.
func newPipeline[T Float](d *Device, want tiling) (_ *pipeline[T], err error) {
	p := &pipeline[T]{device: d}
	defer func() {
		if err != nil {
			p.close()
		}
	}()
	// Choosing between cuBLAS and our kernels takes memory, so it comes first.
	if _, err := d.chosenGemm(isDouble[T]()); err != nil {
		return nil, err
	}
	if err := p.allocate(want); err != nil {
		return nil, err
	}
	events := []*driver.Event{&p.arrived}
	for i := range p.slots {
		events = append(events, &p.slots[i].consumed)
	}
	for i := range p.stripDone {
		events = append(events, &p.stripDone[i])
	}
	for _, event := range events {
		if *event, err = d.context.NewEvent(); err != nil {
			return nil, err
		}
		p.cleanups = append(p.cleanups, (*event).Close)
	}
	if p.compute, err = d.context.NewStream(); err != nil {
		return nil, err
	}
	p.cleanups = append(p.cleanups, p.compute.Close)
	if p.copier, err = newCopier(d, max(p.elementsOfC(), p.elementsOfA(), p.elementsOfB())*sizeOf[T]()); err != nil {
		return nil, err
	}
	p.cleanups = append(p.cleanups, p.copier.close)
	return p, nil
}

func (p *pipeline[T]) allocate(want tiling) error {
	free, err := p.device.context.FreeMemory()
	if err != nil {
		return err
	}
	// Another rank on the same device may take the memory first: then try with less.
	var memory Array[T]
	for budget := free / 10 * 9 / sizeOf[T](); ; budget = p.elements() / 2 {
		p.tiling = want.within(budget)
		if memory, err = allocate[T](p.device, p.elements()); err == nil {
			break
		}
		if !errors.Is(err, ErrOutOfMemory) || p.elements() > budget {
			return errors.Unwrap(err)
		}
	}
	p.cleanups = append(p.cleanups, memory.storage.free)
	take := func(n int) (front Array[T]) {
		front, memory = memory.Slice(0, n), memory.Slice(n, memory.length)
		return front
	}
	for i := range p.slots {
		p.slots[i].a, p.slots[i].b = take(p.elementsOfA()), take(p.elementsOfB())
	}
	p.c = take(p.elementsOfC())
	return nil
}

func (p *pipeline[T]) close() (err error) {
	for _, cleanup := range slices.Backward(p.cleanups) {
		err = cmp.Or(err, cleanup())
	}
	return err
}

// layout returns a host matrix's bytes and the shape of a copy to or from the device.
func layout[T Float](h hostMatrix[T]) ([]byte, driver.Rect) {
	rows, cols := h.stored()
	size := sizeOf[T]()
	return asBytes(h.data[:(rows-1)*h.stride+cols]),
		driver.Rect{Rows: rows, Width: cols * size, HostPitch: h.stride * size, DevicePitch: pitch(cols) * size}
}

// upload queues a copy of h, and returns its stride on the device.
func (p *pipeline[T]) upload(dst Array[T], h hostMatrix[T]) (stride int, err error) {
	host, shape := layout(h)
	return shape.DevicePitch / sizeOf[T](), p.copier.upload(dst.address, host, shape)
}

// load starts a tile as beta*c. The tile before it must have been stored.
func (p *pipeline[T]) load(beta T, c hostMatrix[T]) (err error) {
	if p.beta = beta; beta != 0 {
		_, err = p.upload(p.c, c)
	}
	return err
}

// add adds alpha*a*b to the tile, and returns when a and b have been read.
func (p *pipeline[T]) add(alpha T, a, b hostMatrix[T], last bool) error {
	m, n, k := a.rows, b.cols, a.cols
	for done := 0; done < k; done += p.depth {
		depth := min(p.depth, k-done)
		slot := &p.slots[p.next]
		p.next = (p.next + 1) % panelSlots
		if err := p.copier.stream.Await(slot.consumed); err != nil {
			return err
		}
		lda, errA := p.upload(slot.a, a.part(0, done, m, depth))
		ldb, errB := p.upload(slot.b, b.part(done, 0, depth, n))
		if err := cmp.Or(errA, errB, p.copier.stream.Record(p.arrived), p.compute.Await(p.arrived)); err != nil {
			return err
		}
		g := driver.Gemm{
			Double: isDouble[T](), TransA: a.transposed, TransB: b.transposed,
			M: m, N: n, K: depth, Alpha: float64(alpha), Beta: float64(p.beta),
			A: slot.a.address, LDA: lda, B: slot.b.address, LDB: ldb, C: p.c.address, LDC: pitch(n),
		}
		if err := cmp.Or(p.multiply(g, last && done+depth == k), p.compute.Record(slot.consumed)); err != nil {
			return err
		}
		p.beta = 1
	}
	return p.copier.settle()
}

func (p *pipeline[T]) multiply(g driver.Gemm, inStrips bool) error {
	p.stripRows = g.M
	if inStrips {
		// A strip gives every multiprocessor several tiles.
		busy := ceilDiv(4*p.device.multiprocessors, ceilDiv(g.N, kernels.Tile)) * kernels.Tile
		p.stripRows = max(busy, roundUp(ceilDiv(g.M, strips), kernels.Tile))
	}
	rowOfA := g.LDA
	if g.TransA {
		rowOfA = 1
	}
	for row := 0; row < g.M; row += p.stripRows {
		strip := g
		strip.M = min(p.stripRows, g.M-row)
		strip.A += driver.Ptr(row * rowOfA * sizeOf[T]())
		strip.C += driver.Ptr(row * g.LDC * sizeOf[T]())
		if err := cmp.Or(p.device.multiply(p.compute, strip), p.compute.Record(p.stripDone[row/p.stripRows])); err != nil {
			return err
		}
	}
	return nil
}

// store copies the tile to c, each strip as soon as it is complete.
func (p *pipeline[T]) store(c hostMatrix[T]) error {
	for row := 0; row < c.rows; row += p.stripRows {
		host, shape := layout(c.part(row, 0, min(p.stripRows, c.rows-row), c.cols))
		if err := p.copier.stream.Await(p.stripDone[row/p.stripRows]); err != nil {
			return err
		}
		if err := p.copier.download(host, p.c.address+driver.Ptr(row*shape.DevicePitch), shape); err != nil {
			return err
		}
	}
	return p.copier.settle()
}
