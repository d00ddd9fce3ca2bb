package agent

import (
	"bufio"
	"encoding/gob"
	"io"
)

// Conn carries messages between gompirun and an agent. Send never blocks, so
// whatever can be large has its own acknowledgements.
type Conn struct {
	*Queue[Message]
	decoder *gob.Decoder
}

// NewConn starts a connection. The queue's Close flushes it.
func NewConn(r io.Reader, w io.Writer) *Conn {
	buffered := bufio.NewWriterSize(w, 64<<10)
	encoder := gob.NewEncoder(buffered)
	// A failed write needs no report: the same loss ends Receive.
	queue := NewQueue(func(batch []Message) {
		for _, m := range batch {
			_ = encoder.Encode(&m)
		}
		_ = buffered.Flush()
	})
	return &Conn{Queue: queue, decoder: gob.NewDecoder(r)}
}

// Receive waits for the next message. It is for one goroutine.
func (c *Conn) Receive() (Message, error) {
	var m Message
	err := c.decoder.Decode(&m)
	return m, err
}
