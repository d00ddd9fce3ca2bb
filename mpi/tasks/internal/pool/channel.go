package pool

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"

	"github.com/gompirun/gompi/mpi"
)

// Two tags keep a facet's own messages from waiting behind a long one from afar.
const (
	nearTag = 1 // between a scheduler and its workers
	farTag  = 2 // to and from the root
)

// keptBuffer is the most memory that a stream holds on to between messages.
const keptBuffer = 4 << 20

// channel carries messages with one tag on one communicator. Each pair of ranks
// has its own gob stream, so types are described once.
type channel struct {
	comm          *mpi.Comm
	tag           int
	streams       map[int]*outStream
	sending       []mpi.Request
	stopReceiving context.CancelFunc // ends the receiving from an optional facet, at the root
	closed        bool               // that facet has left
}

type address struct {
	via  *channel
	rank int
}

type outStream struct {
	encoded bytes.Buffer
	encoder *gob.Encoder
}

type inStream struct {
	encoded bytes.Reader
	decoder *gob.Decoder
}

func newChannel(comm *mpi.Comm, tag int) *channel {
	return &channel{comm: comm, tag: tag, streams: map[int]*outStream{}}
}

func (a address) isSelf() bool { return !a.via.comm.IsInter() && a.rank == a.via.comm.Rank() }

// send does not wait. It ignores the send's own error: a death is noticed
// through Failed, and anything worse fails the receives too.
func (c *channel) send(to int, m *message) error {
	s := c.streams[to]
	if s == nil {
		s = &outStream{}
		s.encoder = gob.NewEncoder(&s.encoded)
		c.streams[to] = s
	}
	if err := s.encoder.Encode(m); err != nil {
		return fmt.Errorf("encoding a batch of tasks: %w", err)
	}
	encoded := s.encoded.Bytes()
	s.encoded = bytes.Buffer{} // the send owns the old one
	c.sending = append(c.sending, c.comm.Isend(mpi.Slice(encoded), to, c.tag))
	for len(c.sending) > 1 {
		if _, done, _ := c.sending[0].Test(); !done {
			break
		}
		c.sending[0] = mpi.Request{}
		c.sending = c.sending[1:]
	}
	return nil
}

// receive hands on messages until ctx ends or the source is gone.
func (c *channel) receive(ctx context.Context, source int, handle func(from address, m *message)) error {
	// Only the probe heeds ctx, since giving up a receive half-way would revoke the communicator.
	idle := c.comm.Idle()
	probing := idle.WithContext(ctx)
	streams := map[int]*inStream{}
	var buffer []byte
	for {
		probed, err := probing.Probe(source, c.tag)
		if err != nil {
			return err
		}
		if cap(buffer) < probed.Bytes || cap(buffer) > keptBuffer {
			buffer = make([]byte, probed.Bytes)
		}
		buffer = buffer[:probed.Bytes]
		if _, err := idle.Recv(mpi.Slice(buffer), probed.Source, c.tag); err != nil {
			continue // its sender has died, or else the next probe fails too
		}
		s := streams[probed.Source]
		if s == nil {
			s = &inStream{}
			s.decoder = gob.NewDecoder(&s.encoded)
			streams[probed.Source] = s
		}
		s.encoded.Reset(buffer)
		var m message
		if err := s.decoder.Decode(&m); err != nil {
			sender := c.comm.RemoteGroup().Places()[probed.Source]
			return fmt.Errorf("cannot read a message from %s (%w): build all facets with the same gompi", describe(sender), err)
		}
		handle(address{c, probed.Source}, &m)
	}
}
