package gpu

import (
	"cmp"
	"iter"
	"runtime"
	"sync"

	"github.com/gompirun/gompi/gpu/internal/driver"
)

const (
	stageBytes = 32 << 20
	stageCount = 4
	// One core copies far slower than PCIe, so a stage is filled by several, in shares of at least this size.
	bytesPerCopyWorker = 2 << 20
)

// copier moves matrices between host and device on a stream of its own. Pinned
// memory is copied directly. Ordinary memory passes through a ring of pinned
// stages, so that the host works on one while the device works on another.
type copier struct {
	device    *Device
	stream    driver.Stream
	stageSize int
	ring      [stageCount]ringStage
	next      int
	direct    bool // a queued upload reads the caller's memory
}

type ringStage struct {
	host    []byte // borrowed at first use
	release func()
	copied  driver.Event
	deliver func() // moves a download from the stage to its destination
}

// newCopier makes a copier for matrices of up to largest bytes.
func newCopier(d *Device, largest int) (*copier, error) {
	stream, err := d.context.NewStream()
	return &copier{device: d, stream: stream, stageSize: min(largest, stageBytes)}, err
}

func (c *copier) close() error {
	err := c.stream.Close()
	for _, s := range c.ring {
		if s.copied != nil {
			err = cmp.Or(err, s.copied.Close())
		}
		if s.release != nil {
			s.release()
		}
	}
	return err
}

// upload queues a copy of src. The caller leaves src alone until releaseSources.
func (c *copier) upload(dst driver.Ptr, src []byte, shape driver.Rect) error {
	if c.device.pinned.holds(src) {
		c.direct = true
		return c.stream.Upload(dst, src, shape)
	}
	for p := range pieces(shape, c.stageSize) {
		s, err := c.nextStage()
		if err != nil {
			return err
		}
		copyRows(s.host, p.Width, src[p.hostOffset:], shape.HostPitch, p.Rows, p.Width)
		if err := cmp.Or(c.stream.Upload(dst+p.deviceOffset, s.host, p.Rect), c.stream.Record(s.copied)); err != nil {
			return err
		}
	}
	return nil
}

// releaseSources waits until no queued upload reads the caller's memory.
func (c *copier) releaseSources() error {
	if !c.direct {
		return nil
	}
	c.direct = false
	return c.stream.Sync()
}

// download queues a copy to dst, which is complete after flush.
func (c *copier) download(dst []byte, src driver.Ptr, shape driver.Rect) error {
	if c.device.pinned.holds(dst) {
		return c.stream.Download(dst, src, shape)
	}
	for p := range pieces(shape, c.stageSize) {
		s, err := c.nextStage()
		if err != nil {
			return err
		}
		if err := cmp.Or(c.stream.Download(s.host, src+p.deviceOffset, p.Rect), c.stream.Record(s.copied)); err != nil {
			return err
		}
		s.deliver = func() { copyRows(dst[p.hostOffset:], shape.HostPitch, s.host, p.Width, p.Rows, p.Width) }
	}
	return nil
}

// flush completes every queued copy.
func (c *copier) flush() error {
	for i := range stageCount {
		if err := c.ring[(c.next+i)%stageCount].drain(); err != nil {
			return err
		}
	}
	return c.stream.Sync()
}

// nextStage returns the oldest stage, once it is free.
func (c *copier) nextStage() (s *ringStage, err error) {
	s, c.next = &c.ring[c.next], (c.next+1)%stageCount
	if s.host != nil {
		return s, s.drain()
	}
	if s.host, s.release, err = c.device.borrow(c.stageSize); err == nil {
		s.copied, err = c.device.context.NewEvent()
	}
	return s, err
}

func (s *ringStage) drain() error {
	if s.copied == nil {
		return nil
	}
	if err := s.copied.Sync(); err != nil {
		return err
	}
	if s.deliver != nil {
		s.deliver()
		s.deliver = nil
	}
	return nil
}

// piece is a part of a copy that fits a stage, where its rows lie end to end.
type piece struct {
	driver.Rect
	hostOffset   int
	deviceOffset driver.Ptr
}

func pieces(shape driver.Rect, limit int) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		rowsEach := max(1, limit/shape.Width)
		for row := 0; row < shape.Rows; row += rowsEach {
			for column := 0; column < shape.Width; column += limit {
				width := min(limit, shape.Width-column)
				if !yield(piece{
					driver.Rect{Rows: min(rowsEach, shape.Rows-row), Width: width, HostPitch: width, DevicePitch: shape.DevicePitch},
					row*shape.HostPitch + column, driver.Ptr(row*shape.DevicePitch + column),
				}) {
					return
				}
			}
		}
	}
}

func copyRows(dst []byte, dstPitch int, src []byte, srcPitch, rows, width int) {
	workers := max(1, min(runtime.GOMAXPROCS(0), rows, rows*width/bytesPerCopyWorker))
	share := func(worker int) {
		for row := rows * worker / workers; row < rows*(worker+1)/workers; row++ {
			copy(dst[row*dstPitch:][:width], src[row*srcPitch:][:width])
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < workers; worker++ {
		others.Go(func() { share(worker) })
	}
	share(0)
	others.Wait()
}
