// Package socket is a stream over a connected socket, which the waiting goroutine reads itself.
package socket

import (
	"errors"
	"io"

	"golang.org/x/sys/unix"

	"github.com/gompirun/gompi/internal/transport/poller"
)

const bufferSize = 16 << 10

// Stream is a transport.Reader and a transport.Writer.
type Stream struct {
	watch  *poller.Watch
	buffer []byte
	closed bool
}

// New takes over a socket whose watch calls Host.Ready when it fires. That answers ArmWrite too.
func New(watch *poller.Watch) *Stream { return &Stream{watch: watch} }

// Read implements transport.Reader.
func (s *Stream) Read(direct []byte) ([]byte, error) {
	into := direct
	if len(into) < bufferSize {
		if s.buffer == nil {
			s.buffer = make([]byte, bufferSize)
		}
		into = s.buffer
	}
	n, err := Receive(s.watch.FD, into)
	switch {
	case n > 0:
		return into[:n], nil
	case err == nil:
		return nil, io.EOF
	case !WouldBlock(err):
		return nil, err
	}
	return nil, nil
}

// Write implements transport.Writer.
func (s *Stream) Write(head, body []byte) (int, error) {
	n, err := Send(s.watch.FD, head, body)
	if err != nil && WouldBlock(err) {
		return 0, nil
	}
	return n, err
}

// WouldBlock reports whether err only asks for another try.
func WouldBlock(err error) bool { return errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR) }

// ArmRead implements transport.Reader.
func (s *Stream) ArmRead() bool {
	s.watch.Arm(poller.Readable)
	return true
}

// ArmWrite implements transport.Writer.
func (s *Stream) ArmWrite() bool {
	s.watch.Arm(poller.Writable)
	return true
}

// Close closes both directions.
func (s *Stream) Close() {
	if !s.closed {
		s.closed = true
		s.watch.Close()
	}
}
