package control

import (
	"encoding/json"
	"io"
	"sync"
)

// Conn carries messages as lines of JSON. Send is safe from many goroutines, Receive from one.
type Conn struct {
	stream  io.ReadWriteCloser
	decoder *json.Decoder

	sendMu  sync.Mutex
	encoder *json.Encoder
}

// NewConn takes ownership of stream.
func NewConn(stream io.ReadWriteCloser) *Conn {
	return &Conn{stream: stream, decoder: json.NewDecoder(stream), encoder: json.NewEncoder(stream)}
}

// Send writes one message.
func (c *Conn) Send(m Message) error {
	c.sendMu.Lock()
	defer c.sendMu.Unlock()
	return c.encoder.Encode(m)
}

// Receive waits for the next message.
func (c *Conn) Receive() (Message, error) {
	var m Message
	err := c.decoder.Decode(&m)
	return m, err
}

// Close closes the stream.
func (c *Conn) Close() error { return c.stream.Close() }
