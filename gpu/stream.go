package gpu

import (
	"cmp"
	"errors"

	"github.com/gompirun/gompi/gpu/internal/driver"
)

// Stream is a queue of work on a device. Work on one stream runs in order, and
// work on different streams may overlap. Calls that take a stream return once
// the work is queued; a fault in that work surfaces from the next call that waits.
type Stream struct {
	device *Device
	queue  driver.Stream
}

// Stream returns the stream that the device was opened with.
func (d *Device) Stream() *Stream { return d.stream }

// NewStream makes another stream.
func (d *Device) NewStream() (*Stream, error) {
	queue, err := d.context.NewStream()
	if err != nil {
		return nil, d.failed("making a stream", err)
	}
	return &Stream{d, queue}, nil
}

// Sync waits for the work queued so far.
func (s *Stream) Sync() error { return s.device.failed("waiting for a stream", s.queue.Sync()) }

// After holds back the stream's later work until the work now queued on other is done.
func (s *Stream) After(other *Stream) error {
	reached, err := other.device.context.NewEvent()
	if err == nil {
		err = cmp.Or(other.queue.Record(reached), s.queue.Await(reached), reached.Close())
	}
	return s.device.failed("ordering two streams", err)
}

// Close waits for the stream's work and releases the stream.
func (s *Stream) Close() error {
	if s == s.device.stream {
		return s.device.failed("closing a stream", errors.New("the device's own stream closes with the device"))
	}
	return s.device.failed("closing a stream", cmp.Or(s.queue.Close(), s.device.pool.trim(s)))
}
