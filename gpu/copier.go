package gpu

import (
	"cmp"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/gompirun/gompi/gpu/internal/driver"
	"github.com/gompirun/gompi/internal/threads"
)

const (
	stageBytes = 4 << 20
	// One core copies far slower than PCIe.
	mostCopyWorkers = 16
)

// copier moves matrices between host and device on a stream of its own. Pinned
// memory is copied directly. Ordinary memory is cut into pieces, which several
// workers pass through pinned stages.
type copier struct {
	device    *Device
	stream    driver.Stream
	stageSize int
	workers   []copyWorker
	direct    bool // a queued copy uses the caller's memory
}

// copyWorker has two stages, so that it works on one while the device works on the other.
type copyWorker struct {
	stages [2]copyStage
	turn   int
}

type copyStage struct {
	host    []byte // borrowed at first use
	release func()
	copied  driver.Event
	deliver func() // moves a download from the stage to its destination
}

// newCopier makes a copier for matrices of up to largest bytes.
func newCopier(d *Device, largest int) (*copier, error) {
	stream, err := d.context.NewStream()
	workers := make([]copyWorker, min(threads.Count(), mostCopyWorkers))
	return &copier{device: d, stream: stream, stageSize: min(largest, stageBytes), workers: workers}, err
}

func (c *copier) close() error {
	err := c.stream.Close()
	for _, w := range c.workers {
		for _, s := range w.stages {
			if s.copied != nil {
				err = cmp.Or(err, s.copied.Close())
			}
			if s.release != nil {
				s.release()
			}
		}
	}
	return err
}

// upload queues a copy of src, which the caller leaves alone until settle.
func (c *copier) upload(dst driver.Ptr, src []byte, shape driver.Rect) error {
	if c.device.pinned.holds(src) {
		c.direct = true
		return c.stream.Upload(dst, src, shape)
	}
	return c.staged(shape, func(s *copyStage, p piece) error {
		copyRows(s.host, p.Width, src[p.hostOffset:], shape.HostPitch, p.Rows, p.Width)
		return c.stream.Upload(dst+p.deviceOffset, s.host, p.Rect)
	})
}

// download starts a copy to dst, which is complete after settle.
func (c *copier) download(dst []byte, src driver.Ptr, shape driver.Rect) error {
	if c.device.pinned.holds(dst) {
		c.direct = true
		return c.stream.Download(dst, src, shape)
	}
	return c.staged(shape, func(s *copyStage, p piece) error {
		s.deliver = func() { copyRows(dst[p.hostOffset:], shape.HostPitch, s.host, p.Width, p.Rows, p.Width) }
		return c.stream.Download(s.host, src+p.deviceOffset, p.Rect)
	})
}

// settle waits until no queued copy uses the caller's memory.
func (c *copier) settle() error {
	if !c.direct {
		return nil
	}
	c.direct = false
	return c.stream.Sync()
}

// staged calls queue for each piece of a copy, with a free stage, and delivers any downloads.
func (c *copier) staged(shape driver.Rect, queue func(*copyStage, piece) error) error {
	all := pieces(shape, c.stageSize)
	var taken atomic.Int64
	work := func(w *copyWorker) error {
		for i := taken.Add(1); i <= int64(len(all)); i = taken.Add(1) {
			w.turn ^= 1
			s, previous := &w.stages[w.turn], &w.stages[w.turn^1]
			if err := c.prepare(s); err != nil {
				return err
			}
			if err := cmp.Or(queue(s, all[i-1]), c.stream.Record(s.copied)); err != nil {
				return err
			}
			if err := previous.finishDownload(); err != nil {
				return err
			}
		}
		return w.stages[w.turn].finishDownload()
	}
	var others errgroup.Group
	for i := 1; i < min(len(c.workers), len(all)); i++ {
		others.Go(func() error { return work(&c.workers[i]) })
	}
	return cmp.Or(work(&c.workers[0]), others.Wait())
}

// prepare waits until a stage is free.
func (c *copier) prepare(s *copyStage) (err error) {
	if s.copied != nil {
		return s.copied.Sync()
	}
	if s.host, s.release, err = c.device.borrow(c.stageSize); err == nil {
		s.copied, err = c.device.context.NewEvent()
	}
	return err
}

func (s *copyStage) finishDownload() error {
	if s.deliver == nil {
		return nil
	}
	if err := s.copied.Sync(); err != nil {
		return err
	}
	s.deliver()
	s.deliver = nil
	return nil
}

// piece is a part of a copy that fits a stage, where its rows lie end to end.
type piece struct {
	driver.Rect
	hostOffset   int
	deviceOffset driver.Ptr
}

func pieces(shape driver.Rect, limit int) (all []piece) {
	rowsEach := max(1, limit/shape.Width)
	for row := 0; row < shape.Rows; row += rowsEach {
		for column := 0; column < shape.Width; column += limit {
			width := min(limit, shape.Width-column)
			all = append(all, piece{
				driver.Rect{Rows: min(rowsEach, shape.Rows-row), Width: width, HostPitch: width, DevicePitch: shape.DevicePitch},
				row*shape.HostPitch + column, driver.Ptr(row*shape.DevicePitch + column),
			})
		}
	}
	return all
}

func copyRows(dst []byte, dstPitch int, src []byte, srcPitch, rows, width int) {
	for row := range rows {
		copy(dst[row*dstPitch:][:width], src[row*srcPitch:][:width])
	}
}

// upload and download are whole copies that follow all the device's queued work.
func (d *Device) upload(dst driver.Ptr, src []byte) error {
	if !d.worthStaging(src) {
		return d.context.Upload(dst, src)
	}
	return d.withCopier(len(src), func(c *copier, shape driver.Rect) error { return c.upload(dst, src, shape) })
}

func (d *Device) download(dst []byte, src driver.Ptr) error {
	if !d.worthStaging(dst) {
		return d.context.Download(dst, src)
	}
	return d.withCopier(len(dst), func(c *copier, shape driver.Rect) error { return c.download(dst, src, shape) })
}

// worthStaging reports whether workers beat the driver, which stages ordinary memory on one core.
func (d *Device) worthStaging(host []byte) bool {
	return len(host) > 2*stageBytes && !d.pinned.holds(host)
}

func (d *Device) withCopier(bytes int, move func(*copier, driver.Rect) error) error {
	if err := d.context.Sync(); err != nil {
		return err
	}
	c, err := newCopier(d, bytes)
	if err != nil {
		return err
	}
	return cmp.Or(move(c, driver.Rect{Rows: 1, Width: bytes}), c.close())
}
