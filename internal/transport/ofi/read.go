//go:build cgo && linux

package ofi

import (
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/gompirun/gompi/internal/transport"
	"github.com/gompirun/gompi/internal/transport/ofi/libfabric"
)

const (
	// readsPerPath keeps the network busy, and bounds the memory that is registered for reading into.
	readsPerPath = 8
	// readGrace is how long a read from a dead rank may take to end. Some providers never end it.
	readGrace = 2 * time.Second
)

// Register implements transport.RDMA.
func (p *path) Register(data []byte) (loan transport.Loan, release func()) {
	region, err := p.fabric.endpoint.Register(data, libfabric.Exported)
	if err != nil { // as when `ulimit -l` is used up: the bytes then go in packets
		return loan, nil
	}
	binary.LittleEndian.PutUint64(loan[:], region.Remote.Address)
	binary.LittleEndian.PutUint64(loan[8:], region.Remote.Key)
	return loan, region.Close
}

// StartRead implements transport.RDMA.
func (p *path) StartRead(loan transport.Loan, offset int, dst []byte, done func(transport.Outcome)) {
	f := p.fabric
	r := f.reads.newRead(f)
	r.path, r.dst, r.done = p, dst, done
	r.from = libfabric.Remote{Address: binary.LittleEndian.Uint64(loan[:]) + uint64(offset), Key: binary.LittleEndian.Uint64(loan[8:])}
	if len(p.unstarted) == 0 {
		f.reads.waiting = append(f.reads.waiting, p)
	}
	p.unstarted = append(p.unstarted, r)
	if f.reads.start(f); len(p.started) == 0 { // no completion will bring the engine back
		f.Host.Wake()
	}
}

// read is a copy from a peer's memory.
type read struct {
	op      *libfabric.Op
	path    *path
	from    libfabric.Remote
	dst     []byte
	region  *libfabric.Region
	done    func(transport.Outcome) // nil once the engine no longer waits for it
	expires time.Time               // if its path is closed
}

// reads is those of all paths.
type reads struct {
	waiting   []*path // that have unstarted reads
	abandoned []*read // started on paths that have closed since
	ended     []ending
	spare     []*read
}

type ending struct {
	done    func(transport.Outcome)
	outcome transport.Outcome
}

func (all *reads) newRead(f *fabric) *read {
	if n := len(all.spare); n > 0 {
		r := all.spare[n-1]
		all.spare = all.spare[:n-1]
		return r
	}
	r := &read{}
	r.op = f.endpoint.NewOp(func(_ int, err error) {
		isThis := func(other *read) bool { return other == r }
		r.path.started, all.abandoned = slices.DeleteFunc(r.path.started, isThis), slices.DeleteFunc(all.abandoned, isThis)
		if err == nil {
			all.end(r, transport.Fetched)
		} else {
			all.end(r, transport.FetchFailed)
		}
	})
	return r
}

func (all *reads) end(r *read, outcome transport.Outcome) {
	if r.region != nil {
		r.region.Close()
	}
	if r.done != nil {
		all.ended = append(all.ended, ending{r.done, outcome})
	}
	*r = read{op: r.op}
	all.spare = append(all.spare, r)
}

// start starts as many reads as the provider takes.
func (all *reads) start(f *fabric) {
	if len(all.waiting) == 0 {
		return
	}
	all.waiting = slices.DeleteFunc(all.waiting, func(p *path) bool {
		for len(p.unstarted) > 0 && (p.closed || p.out.located && len(p.started) < readsPerPath) {
			r := p.unstarted[0]
			if err := r.start(f); errors.Is(err, libfabric.ErrAgain) {
				f.alarm.retrying = true
				break
			} else if err != nil {
				all.end(r, transport.FetchFailed)
			} else {
				p.started, f.alarm.used = append(p.started, r), true
			}
			p.unstarted = p.unstarted[1:]
		}
		return len(p.unstarted) == 0
	})
}

func (r *read) start(f *fabric) (err error) {
	if r.path.closed || len(r.dst) > f.endpoint.MaxMessage {
		return errors.ErrUnsupported
	}
	if r.region == nil {
		if r.region, err = f.endpoint.Register(r.dst, libfabric.ReadTarget); err != nil {
			return errors.ErrUnsupported // never ErrAgain, which locking memory gives at its limit
		}
	}
	return f.endpoint.Read(r.op, r.region, r.path.out.address, r.from)
}

// abandon limits the wait for the reads of a path that has closed.
func (all *reads) abandon(p *path) {
	for _, r := range p.started {
		r.expires = time.Now().Add(readGrace)
	}
	if all.abandoned = append(all.abandoned, p.started...); len(p.unstarted) > 0 {
		p.fabric.Host.Wake()
	}
}

// report tells the engine of the reads that have ended.
func (all *reads) report() {
	for len(all.abandoned) > 0 && time.Now().After(all.abandoned[0].expires) {
		r := all.abandoned[0]
		r.region.Close() // hardware can no longer write there, and r.dst keeps Go from reusing it
		all.ended, all.abandoned = append(all.ended, ending{r.done, transport.FetchFailed}), all.abandoned[1:]
		r.done = nil
	}
	for i, e := range all.ended {
		e.done(e.outcome)
		all.ended[i] = ending{}
	}
	all.ended = all.ended[:0]
}
