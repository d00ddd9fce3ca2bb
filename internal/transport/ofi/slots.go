//go:build cgo && linux

package ofi

import (
	"errors"
	"fmt"

	"github.com/gompirun/gompi/internal/transport/ofi/libfabric"
)

// slot is registered room for one packet. All peers share a rank's slots, so their number does not grow with the job.
type slot struct {
	room   []byte
	region *libfabric.Region
	op     *libfabric.Op
	path   *path // that it is being sent on
}

func newSlots(f *fabric, count int, done func(s *slot, received int, err error)) ([]*slot, error) {
	region, err := f.endpoint.Allocate(count * f.packetSize)
	if err != nil {
		return nil, err
	}
	slots := make([]*slot, count)
	for i := range slots {
		s := &slot{room: region.Data[i*f.packetSize:][:f.packetSize], region: region}
		s.op = f.endpoint.NewOp(func(received int, err error) { done(s, received, err) })
		slots[i] = s
	}
	return slots, nil
}

// receivePool keeps its slots posted, but for those that hold unread packets.
type receivePool struct{ unposted []*slot }

func (r *receivePool) fill(f *fabric) (err error) {
	r.unposted, err = newSlots(f, f.receives, func(s *slot, received int, err error) {
		// An error names no sender. It is a stranger's packet or a dying rank's, or else the sender's path finds a gap.
		if h, body, ok := parsePacket(s.room[:min(received, len(s.room))]); ok && err == nil {
			if p := f.sender(h); p != nil && p.take(h.number, packet{body, s}) {
				return
			}
		}
		r.release(s)
	})
	r.post(f)
	return errors.Join(err, f.failure)
}

func (r *receivePool) release(s *slot) {
	if s != nil {
		r.unposted = append(r.unposted, s)
	}
}

func (r *receivePool) post(f *fabric) {
	for n := len(r.unposted); n > 0; n-- {
		s := r.unposted[n-1]
		if err := f.endpoint.Receive(s.op, s.room, s.region); err != nil {
			if f.alarm.retrying = true; !errors.Is(err, libfabric.ErrAgain) {
				f.fail(fmt.Errorf("posting a receive: %w", err))
			}
			return
		}
		r.unposted = r.unposted[:n-1]
	}
}

const (
	// sendsPerPath keeps a peer that has stopped from taking all the slots.
	sendsPerPath = 16
	mostSends    = 256
)

// sendPool grows with the traffic.
type sendPool struct {
	free []*slot
	busy int // not counting slots that closed paths hold, which some providers never give back
}

func (w *sendPool) grow(f *fabric) (err error) {
	w.free, err = newSlots(f, sendsPerPath, func(s *slot, _ int, err error) {
		p := s.path
		if p.out.sending--; !p.closed {
			w.busy--
		}
		if w.free = append(w.free, s); err != nil {
			p.fail(err)
		}
	})
	return err
}

// next returns the slot for the next packet of p, or ErrAgain if that must wait for one.
func (w *sendPool) next(p *path) (*slot, error) {
	if p.out.sending >= sendsPerPath || w.busy >= mostSends {
		return nil, libfabric.ErrAgain
	}
	if len(w.free) == 0 {
		if err := w.grow(p.fabric); err != nil && w.busy > 0 {
			return nil, libfabric.ErrAgain
		} else if err != nil {
			return nil, err
		}
	}
	return w.free[len(w.free)-1], nil
}

// lend notes that the slot from next is being sent.
func (w *sendPool) lend(s *slot, p *path) {
	w.free, s.path = w.free[:len(w.free)-1], p
	w.busy++
	p.out.sending++
}
