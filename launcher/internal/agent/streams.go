package agent

import (
	"bufio"
	"bytes"
	"context"
	"encoding/gob"
	"io"
	"sync"
	"time"

	"github.com/hashicorp/yamux"
)

const (
	// streamWindow bounds what one stream queues ahead of other messages. It is twice
	// OpenSSH's window, since it is renewed by halves.
	streamWindow = 4 << 20
	// never stands in for yamux's timeouts: pings already watch the connection.
	never = 100 * 365 * 24 * time.Hour
)

// StreamData is a piece of the streams that share a Conn. An empty one is a sign of life.
type StreamData struct{ Data []byte }

// Streams carries byte streams inside a Conn: files, and lanes of links. gompirun
// opens each with a request, which the agent serves. It costs nothing until then.
type Streams struct {
	session func() *yamux.Session
	in      *io.PipeWriter
	conn    *Conn
	signed  time.Time // when Deliver last gave a sign of life
}

// NewStreams returns gompirun's end.
func NewStreams(conn *Conn) *Streams { return newStreams(conn, nil) }

func newStreams(conn *Conn, serve func(*Pipe)) *Streams {
	r, w := io.Pipe()
	return &Streams{in: w, conn: conn, session: sync.OnceValue(func() *yamux.Session {
		config := yamux.DefaultConfig()
		config.EnableKeepAlive, config.LogOutput, config.MaxStreamWindowSize = false, io.Discard, streamWindow
		config.ConnectionWriteTimeout, config.StreamOpenTimeout, config.StreamCloseTimeout = never, 0, 0
		if serve == nil {
			session, _ := yamux.Client(carrier{r, conn}, config) // only a bad config fails
			return session
		}
		session, _ := yamux.Server(carrier{r, conn}, config)
		go func() {
			for {
				stream, err := session.AcceptStream()
				if err != nil {
					return
				}
				go serve(newPipe(stream))
			}
		}()
		return session
	})}
}

type carrier struct {
	*io.PipeReader
	conn *Conn
}

func (c carrier) Write(b []byte) (int, error) {
	c.conn.Send(StreamData{bytes.Clone(b)})
	return len(b), nil
}

// Deliver takes what the Conn has received. It is for one goroutine.
func (s *Streams) Deliver(m StreamData) {
	if len(m.Data) == 0 {
		return
	}
	// On a slow path, the sender's pings wait behind its data.
	if time.Since(s.signed) > time.Second/2 {
		s.signed = time.Now()
		s.conn.Send(StreamData{})
	}
	s.session()
	_, _ = s.in.Write(m.Data) // fails only after Close
}

// Close fails every stream.
func (s *Streams) Close() { s.in.Close() }

// Open starts a stream with a request. The end of ctx closes it.
func (s *Streams) Open(ctx context.Context, request Message) (*Pipe, error) {
	stream, err := s.session().OpenStream()
	if err != nil {
		return nil, err
	}
	p := newPipe(stream)
	context.AfterFunc(ctx, func() { p.Close() })
	return p, p.send(request)
}

// Call opens a stream, and reads the request's answer. The stream stays open until ctx ends.
func Call[Answer any](ctx context.Context, s *Streams, request Message) (answer Answer, err error) {
	p, err := s.Open(ctx, request)
	if err != nil {
		return answer, err
	}
	m, err := p.receive()
	answer, _ = m.(Answer)
	return answer, err
}

// Pipe is one of the Streams.
type Pipe struct {
	*bufio.Reader // from which gob takes no more than it needs
	stream        *yamux.Stream
}

func newPipe(stream *yamux.Stream) *Pipe { return &Pipe{bufio.NewReader(stream), stream} }

func (p *Pipe) Write(b []byte) (int, error) { return p.stream.Write(b) }

// Close interrupts Read and Write. What has been written still arrives.
func (p *Pipe) Close() error {
	_ = p.stream.SetDeadline(time.Now()) // it cannot fail
	return p.stream.Close()
}

func (p *Pipe) send(m Message) error { return gob.NewEncoder(p).Encode(&m) }

func (p *Pipe) receive() (m Message, err error) {
	err = gob.NewDecoder(p).Decode(&m)
	return m, err
}

// Splice copies both ways until either ends, and closes both.
func Splice(a, b io.ReadWriteCloser) {
	pump := func(to io.WriteCloser, from io.ReadCloser) {
		// The wrappers keep io.CopyBuffer from choosing a smaller buffer.
		_, _ = io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{from}, make([]byte, 256<<10))
		to.Close()
		from.Close()
	}
	go pump(a, b)
	pump(b, a)
}
