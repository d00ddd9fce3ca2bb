package mpi

import "github.com/gompirun/gompi/internal/comm"

// Status describes a message that was received or probed. Later releases may add fields.
type Status struct {
	Source, Tag int
	// Count is the number of the buffer's items that were filled, or Undefined if the last
	// was filled only in part. From a probe, it is the number of items that were sent.
	Count int
	// Bytes is the size of what was received, or from a probe, of the whole message.
	Bytes int
	// Cancelled says that Request.Cancel withdrew the request. The other fields then mean nothing.
	Cancelled bool
}

func statusOf(s comm.Status) Status {
	if s.Cancelled() {
		return Status{Source: s.Source, Tag: s.Tag, Cancelled: true}
	}
	return Status{Source: s.Source, Tag: s.Tag, Count: s.Count, Bytes: s.Bytes}
}

// Send sends b to rank dest and returns once b may be reused, which may or may
// not be before dest receives it. Messages from one rank to another are matched in the order sent.
func (c *Comm) Send(b Buffer, dest, tag int) error {
	return c.core().Send("Send", b.desc(), dest, tag, false)
}

// Ssend is Send that returns only once a receive has matched the message.
func (c *Comm) Ssend(b Buffer, dest, tag int) error {
	return c.core().Send("Ssend", b.desc(), dest, tag, true)
}

// Recv receives a message from source, or AnySource, with tag, or AnyTag.
//
// The message may be shorter than b. A longer one fills b and fails with
// [ErrTruncate]. One of other elements fails with [ErrType], except that bytes
// match anything. Either way the message is consumed, and its sender sees no error.
func (c *Comm) Recv(b Buffer, source, tag int) (Status, error) {
	s, err := c.core().Recv(b.desc(), source, tag)
	return Status{s.Source, s.Tag, s.Count, s.Bytes, false}, err // statusOf would copy through memory, and stall
}

// Sendrecv sends and receives at the same time, so ranks in a ring cannot
// deadlock. If send and recv overlap, the message received replaces the one sent.
func (c *Comm) Sendrecv(send Buffer, dest, sendTag int, recv Buffer, source, recvTag int) (Status, error) {
	s, err := c.core().Sendrecv(send.desc(), dest, sendTag, recv.desc(), source, recvTag)
	return Status{s.Source, s.Tag, s.Count, s.Bytes, false}, err
}

// Isend starts a Send. b must not change until the request is collected.
func (c *Comm) Isend(b Buffer, dest, tag int) Request {
	return Request(c.core().Isend("Isend", b.desc(), dest, tag, false))
}

// Issend starts an Ssend.
func (c *Comm) Issend(b Buffer, dest, tag int) Request {
	return Request(c.core().Isend("Issend", b.desc(), dest, tag, true))
}

// Irecv starts a Recv. b must not be used until the request is collected.
func (c *Comm) Irecv(b Buffer, source, tag int) Request {
	return Request(c.core().Irecv("Irecv", b.desc(), source, tag))
}

// Probe waits for a message that Recv would match, and describes it without receiving it.
// Another goroutine may receive it first; Mprobe prevents that.
func (c *Comm) Probe(source, tag int) (Status, error) {
	s, _, err := c.core().Probe("Probe", source, tag, true)
	return Status{s.Source, s.Tag, s.Count, s.Bytes, false}, err
}

// Iprobe is Probe that does not wait.
func (c *Comm) Iprobe(source, tag int) (status Status, found bool, err error) {
	s, found, err := c.core().Probe("Iprobe", source, tag, false)
	return Status{s.Source, s.Tag, s.Count, s.Bytes, false}, found, err
}

// Message is a message that Mprobe has set aside. It must be received, once.
type Message comm.Message

// Mprobe is Probe that sets the message aside, so that no other receive can match it.
func (c *Comm) Mprobe(source, tag int) (*Message, Status, error) {
	m, status, err := c.core().Mprobe("Mprobe", source, tag, true)
	return (*Message)(m), statusOf(status), err
}

// Improbe is Mprobe that does not wait. The Message is nil if there is none.
func (c *Comm) Improbe(source, tag int) (*Message, Status, error) {
	m, status, err := c.core().Mprobe("Improbe", source, tag, false)
	return (*Message)(m), statusOf(status), err
}

// Recv receives m into b, as Comm.Recv does. It is MPI_Mrecv.
func (m *Message) Recv(b Buffer) (Status, error) {
	return Request((*comm.Message)(m).Irecv("Mrecv", b.desc())).Wait()
}

// Irecv starts to receive m into b. It is MPI_Imrecv.
func (m *Message) Irecv(b Buffer) Request {
	return Request((*comm.Message)(m).Irecv("Imrecv", b.desc()))
}

// Persistent is a send or a receive that can be started many times. It needs no free.
type Persistent struct {
	comm      *Comm
	start     func(*Comm, Buffer, int, int) Request
	buffer    Buffer
	peer, tag int
}

// SendInit prepares an Isend.
func (c *Comm) SendInit(b Buffer, dest, tag int) Persistent {
	return Persistent{c, (*Comm).Isend, b, dest, tag}
}

// SsendInit prepares an Issend.
func (c *Comm) SsendInit(b Buffer, dest, tag int) Persistent {
	return Persistent{c, (*Comm).Issend, b, dest, tag}
}

// RecvInit prepares an Irecv.
func (c *Comm) RecvInit(b Buffer, source, tag int) Persistent {
	return Persistent{c, (*Comm).Irecv, b, source, tag}
}

// Start starts p with its buffer's present contents. The zero Persistent gives a null request.
func (p Persistent) Start() Request {
	if p.start == nil {
		return Request{}
	}
	return p.start(p.comm, p.buffer, p.peer, p.tag)
}

// StartAll starts each of ps in turn.
func StartAll(ps ...Persistent) []Request {
	requests := make([]Request, len(ps))
	for i, p := range ps {
		requests[i] = p.Start()
	}
	return requests
}
