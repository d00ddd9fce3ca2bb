package comm

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/mpierr"
)

// Pairing matches the partitioned sends of a communicator with its partitioned
// receives, which goes by the order in which they were made, not that in which they start.
type Pairing struct {
	mu   sync.Mutex
	made map[route]int
}

type route struct {
	peer, tag int
	sends     bool
}

// Partitioned is one end of a partitioned message. It travels whole, once all its partitions are ready.
type Partitioned struct {
	route
	comm   *Comm
	buffer buffer.Desc
	source int // what the engine matches on: the sender's rank, and the pair's place among those of its route

	ready   []atomic.Bool
	unready atomic.Int64
	finish  func(Status, error) // of the send that has been started
}

// New makes the next end that sends b to peer, or receives it from there.
func (p *Pairing) New(c *Comm, b buffer.Desc, partitions, peer, tag int, sends bool) (*Partitioned, error) {
	switch err := c.checkSend(b, peer, tag); {
	case err != nil:
		return nil, err
	case partitions < 1:
		return nil, mpierr.New(mpierr.Arg, "%d partitions are too few", partitions)
	case b.OnDevice():
		return nil, mpierr.New(mpierr.Buffer, "a partitioned message must be in host memory")
	}
	end := &Partitioned{route: route{peer, tag, sends}, comm: c, buffer: b, ready: make([]atomic.Bool, partitions)}
	sender, senders := peer, c.remoteSize
	if sends {
		sender, senders = c.rank, c.size
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.made == nil {
		p.made = map[route]int{}
	}
	end.source = sender + p.made[end.route]%(math.MaxInt32/senders)*senders
	p.made[end.route]++
	return end, nil
}

// Start begins a round. The status of a receive does not give its source.
func (p *Partitioned) Start() Request {
	c := p.comm
	if p.sends {
		for i := range p.ready {
			p.ready[i].Store(false)
		}
		p.unready.Store(int64(len(p.ready)))
		request, finish := c.NewRequest("a partitioned send")
		p.finish = finish
		return request
	}
	const call = "Precv_init"
	var r engine.Recv
	if !c.describeRecv(&r, call, p.buffer, p.peer, p.tag) {
		return c.Irecv(call, p.buffer, p.peer, p.tag) // which fails, or has ProcNull's status
	}
	r.Channel, r.Source = engine.Partitioned, p.source
	return Request{transfer: c.engine.Irecv(&r), comm: c}
}

// Check reports a number that is not one of p's partitions.
func (p *Partitioned) Check(partition int) error {
	if partition < 0 || partition >= len(p.ready) {
		return mpierr.New(mpierr.Arg, "%d is not one of the %d partitions", partition, len(p.ready))
	}
	return nil
}

// Sends reports which end p is.
func (p *Partitioned) Sends() bool { return p.sends }

// Ready marks a partition of a send that has been started. Any thread may call it.
func (p *Partitioned) Ready(partition int) error {
	if err := p.Check(partition); err != nil {
		return err
	}
	if p.ready[partition].Swap(true) {
		return mpierr.New(mpierr.Arg, "partition %d is already ready", partition)
	}
	if p.unready.Add(-1) == 0 {
		p.send()
	}
	return nil
}

func (p *Partitioned) send() {
	const call = "Pready"
	c, finish := p.comm, p.finish
	var s engine.Send
	if !c.describeSend(&s, call, p.buffer, p.peer, p.tag) {
		finish(emptyStatus, c.Send(call, p.buffer, p.peer, p.tag, false)) // which fails, or is to ProcNull
		return
	}
	s.Channel, s.Source = engine.Partitioned, p.source
	request := Request{transfer: c.engine.Isend(&s), comm: c}
	if status, done, err := request.Test(); done {
		finish(status, err)
	} else {
		go func() { finish(request.Wait()) }()
	}
}
