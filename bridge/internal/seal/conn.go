package seal

import (
	"crypto/tls"
	"encoding/binary"
	"errors"
	"io"
	"net"
)

const (
	// MaxFrame is the most that one record holds.
	MaxFrame   = 16 << 10
	headerSize = 5
	tagSize    = 16
	readBuffer = 256 << 10
)

// applicationData opens a record's header, as in TLS, so that firewalls that follow TLS see nothing amiss.
var applicationData = []byte{23, 3, 3}

// ErrDamaged is a record that the other end did not send so.
var ErrDamaged = errors.New("a record was changed on its way")

// Conn is a TLS connection until StartFrames, and then carries only frames. One goroutine may read while another writes.
type Conn struct {
	*tls.Conn
	raw    net.Conn
	client bool

	sealing keys
	out     []byte

	opening keys
	buffer  []byte
	unread  []byte // in buffer
}

// New returns one end of a connection over raw, whose handshake has yet to run.
func New(raw net.Conn, config *tls.Config, client bool) *Conn {
	if client {
		return &Conn{Conn: tls.Client(&recordwise{Conn: raw}, config), raw: raw, client: true}
	}
	return &Conn{Conn: tls.Server(&recordwise{Conn: raw}, config), raw: raw}
}

// StartFrames is for when this end has written all that it will by TLS, and has read all that the other will.
func (c *Conn) StartFrames() {
	session := c.ConnectionState()
	c.sealing, c.opening = keys{session: &session, label: serverLabel}, keys{session: &session, label: clientLabel}
	if c.client {
		c.sealing, c.opening = c.opening, c.sealing
	}
	c.buffer = make([]byte, readBuffer)
}

// WriteFrames sends frames of up to MaxFrame bytes, in one write.
func (c *Conn) WriteFrames(frames [][]byte) error {
	c.out = c.out[:0]
	for _, frame := range frames {
		aead, nonce, err := c.sealing.next()
		if err != nil {
			return err
		}
		c.out = binary.BigEndian.AppendUint16(append(c.out, applicationData...), uint16(len(frame)+tagSize))
		c.out = aead.Seal(c.out, nonce, frame, c.out[len(c.out)-headerSize:])
	}
	_, err := c.raw.Write(c.out)
	return err
}

// ReadFrame opens the next frame into memory from allocate. more says that another can be had without waiting.
func (c *Conn) ReadFrame(allocate func(size int) []byte) (frame []byte, more bool, err error) {
	for len(c.unread) < recordSize(c.unread) {
		if recordSize(c.unread) > headerSize+MaxFrame+tagSize {
			return nil, false, ErrDamaged
		}
		kept := copy(c.buffer, c.unread)
		n, err := io.ReadAtLeast(c.raw, c.buffer[kept:], 1)
		if err != nil {
			return nil, false, err
		}
		c.unread = c.buffer[:kept+n]
	}
	size := recordSize(c.unread)
	if size < headerSize+tagSize || size > headerSize+MaxFrame+tagSize {
		return nil, false, ErrDamaged
	}
	aead, nonce, err := c.opening.next()
	if err != nil {
		return nil, false, err
	}
	if frame, err = aead.Open(allocate(size - headerSize - tagSize)[:0], nonce, c.unread[headerSize:size], c.unread[:headerSize]); err != nil {
		return nil, false, ErrDamaged
	}
	c.unread = c.unread[size:]
	return frame, len(c.unread) >= recordSize(c.unread), nil
}

// recordSize returns the length of the record with which b begins or, if b is too short to tell, that of a header.
func recordSize(b []byte) int {
	if len(b) < headerSize {
		return headerSize
	}
	return headerSize + int(binary.BigEndian.Uint16(b[len(applicationData):]))
}

// recordwise lets no read pass the end of a record, so that crypto/tls cannot swallow the first frames.
type recordwise struct {
	net.Conn
	header []byte // as much of the record's as has come
	done   int    // bytes of the record
}

func (r *recordwise) Read(p []byte) (int, error) {
	if r.done == recordSize(r.header) {
		r.header, r.done = r.header[:0], 0
	}
	n, err := r.Conn.Read(p[:min(len(p), recordSize(r.header)-r.done)])
	if r.done < headerSize {
		r.header = append(r.header, p[:n]...)
	}
	r.done += n
	return n, err
}
